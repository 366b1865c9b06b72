# The table is tested by itself too, and the library does not export it.
add_libtorch_tests(managed unit/managed)
target_sources(managed_tests PRIVATE ../src/managed/table.cpp)
target_include_directories(managed_tests PRIVATE ../src)
add_test(NAME managed COMMAND managed_tests --gtest_brief=1)
