# Language levels, warnings, output folders and ccache.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  find_program(CAPI_CCACHE ccache)
  if(CAPI_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # With paths made relative, another checkout or build folder finds the same objects.
    set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CAPI_CCACHE}")
  endif()
endif()

# Wrappers gain nothing from -O3 but a longer build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# The build type Sanitized has no flags of its own: unoptimized, the thousands of wrappers compile in half the time.
set(CAPI_SANITIZER_OPTIONS -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -DNDEBUG)
if(CAPI_SANITIZE)
  add_compile_options(-fsanitize=${CAPI_SANITIZE} ${CAPI_SANITIZER_OPTIONS})
  add_link_options(-fsanitize=${CAPI_SANITIZE})
endif()

add_library(capi_warnings INTERFACE)
target_compile_options(capi_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${CAPI_WERROR}>:-Werror>)
