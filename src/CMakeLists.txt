file(GLOB sources CONFIGURE_DEPENDS core/*.cpp runtime/*.cpp runtime/weights/*.cpp unmanaged/*.cpp managed/*.cpp)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(torch_capi SHARED ${CAPI_GENERATED_SOURCES} ${sources})
add_library(torch_capi::torch_capi ALIAS torch_capi)
add_dependencies(torch_capi capi_generate)

target_include_directories(torch_capi PUBLIC "${PROJECT_BINARY_DIR}/include" PRIVATE . "${CAPI_GENERATED}")
target_compile_options(torch_capi PRIVATE -fno-strict-aliasing -fno-semantic-interposition)
target_link_libraries(torch_capi PRIVATE
  capi_libtorch capi_warnings Threads::Threads ZLIB::ZLIB nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(torch_capi PRIVATE
  "LINKER:--version-script=${CAPI_GENERATED}/exports.map"
  LINKER:--no-undefined-version
  LINKER:--no-undefined
  LINKER:-Bsymbolic-functions  # a managed wrapper calls its twin directly
  LINKER:-z,nodelete)          # threads and tensors hold pointers to our code, so dlclose must leave it
set_target_properties(torch_capi PROPERTIES
  VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
  SOVERSION 1
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS "${CAPI_GENERATED}/exports.map")

# Parsing LibTorch's tensor is most of the work of compiling a small file. The managed layer has no need of it.
target_precompile_headers(torch_capi PRIVATE <ATen/core/Tensor.h> <ATen/core/List.h> <ATen/core/ivalue.h>)
set(without_libtorch ${CAPI_GENERATED_SOURCES} ${sources})
list(FILTER without_libtorch INCLUDE REGEX "/managed[_/][^/]*$")
set_source_files_properties(${without_libtorch} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

file(STRINGS "${CAPI_TORCH_LIB}/libc10.so" mentions REGEX "mimalloc" LIMIT_COUNT 1)
string(COMPARE NOTEQUAL "${mentions}" "" own_malloc)
set_source_files_properties(runtime/cpu_allocator.cpp PROPERTIES
  COMPILE_DEFINITIONS CAPI_LIBTORCH_HAS_OWN_MALLOC=${own_malloc})
