# Each folder here tests the source folder of the same name.

foreach(folder core unmanaged torchscript)
  add_libtorch_tests(${folder} unit/${folder})
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endforeach()

add_libtorch_tests(runtime unit/base unit/memory unit/tensor unit/autograd unit/weights unit/optim unit/models
  unit/profiler unit/program)
target_sources(runtime_tests PRIVATE ../src/runtime/memory/block_cache.cpp
  ../src/runtime/memory/headroom.cpp ../src/runtime/models/aoti_inputs.cpp)
target_include_directories(runtime_tests PRIVATE ../src)
add_test(NAME runtime COMMAND runtime_tests --gtest_brief=1)

# The kernels for AVX-512 are compiled for any CPU here, so that their logic is tested on one that lacks it.
add_libtorch_tests(kernels unit/program/kernels)
target_sources(kernels_tests PRIVATE ../src/runtime/program/kernels/avx2.cpp ../src/runtime/program/kernels/avx512.cpp)
set_source_files_properties(../src/runtime/program/kernels/avx2.cpp ../src/runtime/program/kernels/avx512.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Wno-psabi)
target_include_directories(kernels_tests PRIVATE ../src)
add_test(NAME kernels COMMAND kernels_tests --gtest_brief=1)

# These register a backend of their own with LibTorch, and so need a process to themselves.
string(COMPARE NOTEQUAL "${CAPI_CUDA_INCLUDE}" "" has_toolkit)
set(cuda_facts CAPI_TEST_LIBTORCH_HAS_CUDA=$<IF:$<BOOL:${CAPI_LIBTORCH_HAS_CUDA}>,true,false>)
add_libtorch_tests(devices unit/device)
set_target_properties(devices_tests PROPERTIES ENABLE_EXPORTS ON DEFINE_SYMBOL "")
set_source_files_properties(unit/device/no_gpu_test.cpp PROPERTIES
  COMPILE_DEFINITIONS "${cuda_facts};CAPI_TEST_HAS_TOOLKIT=$<IF:${has_toolkit},true,false>")
add_test(NAME devices COMMAND devices_tests --gtest_brief=1)

if(TARGET capi_generator)
  file(GLOB sources CONFIGURE_DEPENDS unit/generator/*.cpp)
  add_executable(generator_tests ${sources})
  capi_compile_together(generator_tests)
  target_link_libraries(generator_tests PRIVATE test_settings capi_generator GTest::gmock_main)
  add_test(NAME generator COMMAND generator_tests --gtest_brief=1)
endif()

if(CAPI_BUILD_THC)
  include(unit/thc/Tests.cmake)
endif()

add_test(NAME check_scripts COMMAND "${CMAKE_CURRENT_LIST_DIR}/scripts/checks_test.sh")
