file(GLOB_RECURSE sources CONFIGURE_DEPENDS process/*.cpp core/*.cpp runtime/*.cpp unmanaged/*.cpp managed/*.cpp)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)

# A shared library that exports what the version script names. All have the same flags, and so can share precompiled
# headers.
function(add_capi_library name version_script)
  add_library(${name} SHARED ${ARGN})
  add_library(torch_capi::${name} ALIAS ${name})
  add_dependencies(${name} capi_generate)
  capi_compile_together(${name})
  target_include_directories(${name}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE "${PROJECT_SOURCE_DIR}/src" "${CAPI_GENERATED}")
  target_compile_options(${name} PRIVATE -fno-strict-aliasing -fno-semantic-interposition)
  target_link_libraries(${name} PRIVATE capi_libtorch capi_warnings Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${version_script}"
    LINKER:--no-undefined-version
    LINKER:--no-undefined
    LINKER:-Bsymbolic-functions  # a managed wrapper calls its twin directly
    LINKER:-z,nodelete)          # threads and tensors hold pointers to our code, so dlclose must leave it
  capi_libtorch_search_path("$ORIGIN" search_path)
  list(APPEND search_path ${CMAKE_INSTALL_RPATH})
  set_target_properties(${name} PROPERTIES
    INSTALL_RPATH "${search_path}"
    VERSION 1.${PROJECT_VERSION}
    SOVERSION 1
    DEFINE_SYMBOL ""
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS "${version_script}")
endfunction()

add_capi_library(torch_capi "${CAPI_GENERATED}/exports.map" ${CAPI_GENERATED_SOURCES} ${sources})
target_link_libraries(torch_capi PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json)

# Only these files see the headers of CUDA, NCCL and Gloo, so that the precompiled ones serve with and without them.
function(compile_with source definition)
  list(TRANSFORM ARGN PREPEND -isystem OUTPUT_VARIABLE options)
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS "${definition}" COMPILE_OPTIONS "${options}")
endfunction()

if(CAPI_CUDA_INCLUDE)
  target_link_libraries(torch_capi PRIVATE "${CAPI_TORCH_LIB}/libtorch_cuda.so" "${CAPI_TORCH_LIB}/libc10_cuda.so")
  compile_with(runtime/device/toolkit.cpp CAPI_HAS_TOOLKIT ${CAPI_CUDA_INCLUDE})
endif()
if(CAPI_NCCL_INCLUDE)
  compile_with(runtime/distributed/nccl.cpp CAPI_HAS_NCCL ${CAPI_NCCL_INCLUDE} ${CAPI_CUDA_INCLUDE})
endif()

find_path(CAPI_GLOO_INCLUDE gloo/rendezvous/store.h HINTS "${CAPI_TORCH_INCLUDE}" DOC "The folder that holds gloo/, or OFF")
if(CAPI_GLOO_INCLUDE)
  set(unusual "${CAPI_GLOO_INCLUDE}")
  list(REMOVE_ITEM unusual ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  compile_with(runtime/distributed/gloo.cpp CAPI_HAS_GLOO ${unusual})
else()
  message(STATUS "Without Gloo: its headers were not found")
endif()

# Parsing LibTorch's tensor is most of the work of compiling a small file. The managed layer has no need of it.
target_precompile_headers(torch_capi PRIVATE <ATen/core/Tensor.h> <ATen/core/List.h> <ATen/core/ivalue.h>)
set(without_libtorch ${CAPI_GENERATED_SOURCES} ${sources})
list(FILTER without_libtorch INCLUDE REGEX "/managed[_/][^/]*$")
set_source_files_properties(${without_libtorch} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

file(STRINGS "${CAPI_TORCH_LIB}/libc10.so" mentions REGEX "mimalloc" LIMIT_COUNT 1)
string(COMPARE NOTEQUAL "${mentions}" "" own_malloc)
set_source_files_properties(runtime/memory/cpu_allocator.cpp PROPERTIES
  COMPILE_DEFINITIONS CAPI_LIBTORCH_HAS_OWN_MALLOC=${own_malloc})

if(CAPI_BUILD_THC)
  add_subdirectory(thc)
endif()
