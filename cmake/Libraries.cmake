# How the parts of our shared libraries are compiled and linked.

find_package(Threads REQUIRED)

add_executable(weaken-imports "${PROJECT_SOURCE_DIR}/packaging/weaken_imports.cpp")
target_link_libraries(weaken-imports PRIVATE capi_warnings)
set_target_properties(weaken-imports PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/src")

# All parts have these flags, and so can share precompiled headers.
function(capi_set_library_flags name)
  target_include_directories(${name} PRIVATE "${PROJECT_BINARY_DIR}/include" "${PROJECT_SOURCE_DIR}/src" "${CAPI_GENERATED}")
  target_compile_options(${name} PRIVATE -fno-strict-aliasing -fno-semantic-interposition -fno-plt)
  target_link_libraries(${name} PRIVATE capi_libtorch capi_warnings Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    DEFINE_SYMBOL ""
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
endfunction()

function(capi_add_libtorch_headers name)
  capi_add_precompiled_headers(${name} <ATen/ATen.h> <ATen/core/dispatch/Dispatcher.h> <torch/csrc/autograd/function.h>)
  capi_set_library_flags(${name})
endfunction()

# A part of a library that an optimized build compiles at that level, such as -O1.
function(capi_add_part name level)
  add_library(${name} OBJECT ${ARGN})
  add_dependencies(${name} capi_generate)
  capi_set_library_flags(${name})
  capi_compile_together(${name})
  # From g++ 13, -O2 implies these flags, and a part without them could not use the precompiled headers.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    list(APPEND level -munroll-only-small-loops -mvzeroupper)
  endif()
  target_compile_options(${name} PRIVATE "$<$<CONFIG:Release,RelWithDebInfo>:${level}>")
endfunction()

# A shared library that exports what the version script names.
function(capi_add_library name version_script)
  add_library(${name} SHARED ${ARGN})
  add_dependencies(${name} capi_generate)
  capi_set_library_flags(${name})
  capi_compile_together(${name})
  target_include_directories(${name}
    INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${version_script}"
    LINKER:--no-undefined-version
    LINKER:--no-undefined
    LINKER:-Bsymbolic-functions  # a managed wrapper calls its twin directly
    LINKER:-z,nodelete)          # threads and tensors hold pointers to our code, so dlclose must leave it
  capi_libtorch_search_path("$ORIGIN" search_path)
  capi_set_search_path(${name} ${search_path})
  set_target_properties(${name} PROPERTIES
    VERSION 1.${PROJECT_VERSION}
    SOVERSION 1
    LINK_DEPENDS "${version_script}")
  if(SKBUILD)
    set_target_properties(${name} PROPERTIES VERSION 1)  # a wheel holds a copy for each link
  endif()
  add_custom_command(TARGET ${name} POST_BUILD COMMAND weaken-imports "$<TARGET_FILE:${name}>" VERBATIM)
endfunction()

# The target sanitized_<library>: a copy of that library in sanitized/lib, whose sources are compiled with ASan and
# UBSan. Objects that are among the sources stay as they are. It is built only on request.
function(capi_add_sanitized_copy library version_script)
  set(name sanitized_${library})
  capi_add_library(${name} "${version_script}" ${ARGN})
  target_link_libraries(${name} PRIVATE capi_sanitizers)
  target_precompile_headers(${name} REUSE_FROM capi_sanitized_headers)
  set_target_properties(${name} PROPERTIES
    EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF
    OUTPUT_NAME ${library} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/sanitized/lib")
endfunction()
