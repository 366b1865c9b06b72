find_package(yaml-cpp REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(capi_generator STATIC ${sources})
capi_compile_together(capi_generator AS_ONE)
target_include_directories(capi_generator PUBLIC .)
target_link_libraries(capi_generator
  PUBLIC $<IF:$<BOOL:${CAPI_PORTABLE}>,fmt::fmt-header-only,fmt::fmt>
  PRIVATE capi_warnings nlohmann_json::nlohmann_json
          $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

add_executable(torch-capi-gen main.cpp)
target_link_libraries(torch-capi-gen PRIVATE capi_generator capi_warnings CLI11::CLI11)
capi_set_search_path(torch-capi-gen)

# It runs once a build, for seconds, so optimizing it would take longer than it saves.
target_compile_options(capi_generator PRIVATE -O0)
target_compile_options(torch-capi-gen PRIVATE -O0)
