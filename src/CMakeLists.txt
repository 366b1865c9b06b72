file(GLOB sources CONFIGURE_DEPENDS core/*.cpp runtime/*.cpp runtime/weights/*.cpp unmanaged/*.cpp managed/*.cpp)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)

# A shared library that exports what the version script names. All have the same flags, and so can share precompiled
# headers.
function(add_capi_library name version_script)
  add_library(${name} SHARED ${ARGN})
  add_library(torch_capi::${name} ALIAS ${name})
  add_dependencies(${name} capi_generate)
  target_include_directories(${name}
    PUBLIC "${PROJECT_BINARY_DIR}/include" PRIVATE "${PROJECT_SOURCE_DIR}/src" "${CAPI_GENERATED}")
  target_compile_options(${name} PRIVATE -fno-strict-aliasing -fno-semantic-interposition)
  target_link_libraries(${name} PRIVATE capi_libtorch capi_warnings Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${version_script}"
    LINKER:--no-undefined-version
    LINKER:--no-undefined
    LINKER:-Bsymbolic-functions  # a managed wrapper calls its twin directly
    LINKER:-z,nodelete)          # threads and tensors hold pointers to our code, so dlclose must leave it
  set_target_properties(${name} PROPERTIES
    VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
    SOVERSION 1
    DEFINE_SYMBOL ""
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS "${version_script}")
endfunction()

add_capi_library(torch_capi "${CAPI_GENERATED}/exports.map" ${CAPI_GENERATED_SOURCES} ${sources})
target_link_libraries(torch_capi PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json)

# Parsing LibTorch's tensor is most of the work of compiling a small file. The managed layer has no need of it.
target_precompile_headers(torch_capi PRIVATE <ATen/core/Tensor.h> <ATen/core/List.h> <ATen/core/ivalue.h>)
set(without_libtorch ${CAPI_GENERATED_SOURCES} ${sources})
list(FILTER without_libtorch INCLUDE REGEX "/managed[_/][^/]*$")
set_source_files_properties(${without_libtorch} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

file(STRINGS "${CAPI_TORCH_LIB}/libc10.so" mentions REGEX "mimalloc" LIMIT_COUNT 1)
string(COMPARE NOTEQUAL "${mentions}" "" own_malloc)
set_source_files_properties(runtime/cpu_allocator.cpp PROPERTIES
  COMPILE_DEFINITIONS CAPI_LIBTORCH_HAS_OWN_MALLOC=${own_malloc})

if(CAPI_BUILD_THC)
  add_subdirectory(thc)
endif()
