cmake_minimum_required(VERSION 3.22)
project(torch_capi VERSION 0.1.0 DESCRIPTION "All of LibTorch behind a plain C ABI" LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "g++ 12 or later is needed, but this is ${CMAKE_CXX_COMPILER_VERSION}. Name another with CXX.")
endif()

set(CAPI_LIBTORCH "$ENV{CAPI_LIBTORCH}" CACHE PATH
    "A Python environment that has torch, or a LibTorch folder; by default .venv, which is made if need be")
set(CAPI_DECLARATIONS "$ENV{CAPI_DECLARATIONS}" CACHE FILEPATH
    "Declarations.yaml; by default the one in the LibTorch folder, or one made from the Python environment")
set(CAPI_WHEEL "" CACHE STRING "A release of PyTorch's wheel, to install into .venv-<release> and use instead of those two")
set(CAPI_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize= takes them")
set(CAPI_GENERATOR "$ENV{CAPI_GENERATOR}" CACHE FILEPATH "A prebuilt torch-capi-gen to use instead of building one")
set(CAPI_SHARDS 8 CACHE STRING "How many source files each layer's operators are spread over")
option(CAPI_WERROR "Treat warnings in our own code as errors" OFF)
option(CAPI_BUILD_EXAMPLES "Build the C examples" ${PROJECT_IS_TOP_LEVEL})
option(CAPI_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CompilerSettings)
include(LibTorch)
include(Declarations)

if(NOT CAPI_GENERATOR)
  add_subdirectory(generator)
endif()
include(Generate)
add_subdirectory(src)

if(CAPI_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CAPI_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
