# The tests of devices. Those labelled cuda need a GPU, and are skipped without one. The others run on the CPU or on the
# stand-in.

add_libtorch_tests(cuda device/gpu)
add_test(NAME cuda COMMAND cuda_tests)
add_test(NAME cuda_sweep COMMAND sweep_tests --gtest_filter=OnGpu.*)
set_tests_properties(cuda PROPERTIES LABELS cuda SKIP_RETURN_CODE 77 RUN_SERIAL ON)
set_tests_properties(cuda_sweep PROPERTIES LABELS cuda SKIP_REGULAR_EXPRESSION "SKIPPED")

# The stand-in has the entry points of CUDA 13.
set(cuda_version "")
foreach(folder IN LISTS CAPI_CUDA_INCLUDE)
  if(EXISTS "${folder}/cuda_runtime_api.h")
    file(STRINGS "${folder}/cuda_runtime_api.h" cuda_version REGEX "^#define +CUDART_VERSION +13")
  endif()
endforeach()
if(cuda_version AND CAPI_NCCL_INCLUDE AND CAPI_BUILD_THC)
  file(GLOB sources CONFIGURE_DEPENDS device/stand_in/*.cpp)
  add_library(stand_in SHARED ${sources})
  target_include_directories(stand_in PRIVATE .)
  target_include_directories(stand_in SYSTEM PRIVATE ${CAPI_CUDA_INCLUDE})
  target_link_libraries(stand_in PRIVATE capi_warnings Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(stand_in PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/stand-in")

  # A library that the program names comes before those that LibTorch needs, and so takes their place.
  add_libtorch_tests(host_logic device/host)
  target_link_libraries(host_logic_tests PRIVATE stand_in torch_capi_thc)
  target_include_directories(host_logic_tests SYSTEM PRIVATE ${CAPI_CUDA_INCLUDE})
  add_test(NAME host_logic COMMAND host_logic_tests --gtest_brief=1)
endif()

if(CAPI_SANITIZE)
  return()
endif()

function(add_linking_test name)
  add_executable(${name}_test ${ARGN})
  target_include_directories(${name}_test PRIVATE "${PROJECT_BINARY_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(${name}_test SYSTEM PRIVATE "${CAPI_TORCH_INCLUDE}")
  target_compile_definitions(${name}_test PRIVATE ${cuda_facts} CAPI_TEST_NVIDIA="${CAPI_NVIDIA_WHEELS}")
  target_link_options(${name}_test PRIVATE LINKER:--as-needed)
  target_link_libraries(${name}_test PRIVATE
    test_settings GTest::gmock_main "${CAPI_TORCH_LIB}/libtorch_cpu.so" "${CAPI_TORCH_LIB}/libc10.so")
  add_dependencies(${name}_test torch_capi)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

add_linking_test(backend_by_dlopen device/linking/backend_test.cpp)
add_linking_test(backend_as_needed device/linking/backend_test.cpp)
target_compile_definitions(backend_as_needed_test PRIVATE LINKED)
target_link_libraries(backend_as_needed_test PRIVATE torch_capi)
add_linking_test(cpu_libtorch device/linking/cpu_libtorch_test.cpp ../src/process/cuda_presence.cpp
  ../src/process/libtorch_release.cpp)

if(NOT TARGET stand_in OR NOT CAPI_TORCH_PYTHON OR NOT CAPI_INSTALL OR NOT CAPI_BUILD_BENCHMARKS)
  return()
endif()

function(add_device_script name script)
  add_test(NAME ${name} COMMAND "${CAPI_TORCH_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/device/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "CAPI_BUILD=${PROJECT_BINARY_DIR};CAPI_TEST_LIBTORCH=${CAPI_TORCH_LIB};PYTHONDONTWRITEBYTECODE=1")
endfunction()

add_device_script(cuda_plugin linking/plugin_test.py)
add_device_script(gpu_kit kit/kit_test.py)

# All that goes into the kit for a GPU machine.
add_custom_target(cuda_programs)
add_dependencies(cuda_programs cuda_tests sweep_tests thc_tests rank stand_in gpu torch-capi)
