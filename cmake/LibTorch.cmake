# Finds LibTorch, and makes the target capi_libtorch.
#
# LibTorch's own TorchConfig.cmake is not used: with a CUDA wheel it demands a CUDA toolkit, even to run on the CPU.
#
# Sets CAPI_TORCH_ROOT, CAPI_TORCH_INCLUDE, CAPI_TORCH_LIB, CAPI_TORCH_VERSION and CAPI_LIBTORCH_HAS_CUDA. Where
# LibTorch comes from a Python environment, also CAPI_TORCH_PYTHON, and CAPI_NVIDIA_WHEELS for NVIDIA's packages in it.

set(named "${CAPI_LIBTORCH}")
if(CAPI_WHEEL OR NOT named)
  set(named "${PROJECT_SOURCE_DIR}/.venv")
  if(CAPI_WHEEL)
    string(APPEND named "-${CAPI_WHEEL}")
  endif()
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/install-libtorch" "${named}" ${CAPI_WHEEL} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "PyTorch could not be installed into ${named}. Name a LibTorch with -DCAPI_LIBTORCH=.")
  endif()
endif()

set(CAPI_TORCH_PYTHON "")
if(NOT EXISTS "${named}")
  message(FATAL_ERROR "CAPI_LIBTORCH is ${named}, which does not exist.")
elseif(NOT IS_DIRECTORY "${named}")
  set(CAPI_TORCH_PYTHON "${named}")
elseif(EXISTS "${named}/bin/python3")
  set(CAPI_TORCH_PYTHON "${named}/bin/python3")
endif()

set(roots "${named}")
if(CAPI_TORCH_PYTHON)
  # Asking where torch is takes a moment; importing it takes seconds.
  execute_process(
    COMMAND "${CAPI_TORCH_PYTHON}" -c
      "import importlib.util, sys; print(importlib.util.find_spec('torch').submodule_search_locations[0], sys.prefix, sep=';')"
    OUTPUT_VARIABLE roots OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "CAPI_LIBTORCH names the Python ${CAPI_TORCH_PYTHON}, but it has no torch package.")
  endif()
endif()
list(GET roots 0 CAPI_TORCH_ROOT)

# A wheel keeps the headers and libraries in the package; conda keeps them in the environment.
unset(CAPI_TORCH_INCLUDE)
unset(CAPI_TORCH_LIB)
foreach(root IN LISTS roots)
  if(NOT CAPI_TORCH_INCLUDE AND EXISTS "${root}/include/ATen/ATen.h")
    set(CAPI_TORCH_INCLUDE "${root}/include")
  endif()
  if(NOT CAPI_TORCH_LIB AND EXISTS "${root}/lib/libtorch_cpu.so")
    get_filename_component(library "${root}/lib/libtorch_cpu.so" REALPATH)
    get_filename_component(CAPI_TORCH_LIB "${library}" DIRECTORY)
  endif()
endforeach()
if(NOT CAPI_TORCH_INCLUDE OR NOT CAPI_TORCH_LIB)
  message(FATAL_ERROR
    "No LibTorch in ${CAPI_TORCH_ROOT}: include/ATen/ATen.h and lib/libtorch_cpu.so are needed. "
    "CAPI_LIBTORCH must be a Python, a Python environment or a LibTorch folder.")
endif()

set(version_header "${CAPI_TORCH_INCLUDE}/torch/headeronly/version.h")
set(CAPI_TORCH_VERSION "")
if(EXISTS "${version_header}")
  file(STRINGS "${version_header}" parts REGEX "^#define TORCH_VERSION_(MAJOR|MINOR|PATCH) [0-9]+")
  list(TRANSFORM parts REPLACE "^.* " "")
  list(JOIN parts "." CAPI_TORCH_VERSION)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${version_header}")
endif()
if(NOT CAPI_TORCH_VERSION VERSION_GREATER_EQUAL 2.10)
  message(FATAL_ERROR "The LibTorch in ${CAPI_TORCH_ROOT} is older than 2.10, the oldest that torch-capi supports.")
endif()
message(STATUS "LibTorch ${CAPI_TORCH_VERSION}: ${CAPI_TORCH_LIB}")

set(CAPI_LIBTORCH_HAS_CUDA OFF)
if(EXISTS "${CAPI_TORCH_LIB}/libtorch_cuda.so")
  set(CAPI_LIBTORCH_HAS_CUDA ON)
endif()
get_filename_component(CAPI_NVIDIA_WHEELS "${CAPI_TORCH_ROOT}/../nvidia" ABSOLUTE)

add_library(capi_libtorch INTERFACE)
target_include_directories(capi_libtorch SYSTEM INTERFACE
  "${CAPI_TORCH_INCLUDE}" "${CAPI_TORCH_INCLUDE}/torch/csrc/api/include")
# No symbol of libtorch.so is used, but it is what brings in the CUDA backend, so the linker must keep it.
target_link_libraries(capi_libtorch INTERFACE
  -Wl,--push-state,--no-as-needed "${CAPI_TORCH_LIB}/libtorch.so" -Wl,--pop-state
  "${CAPI_TORCH_LIB}/libtorch_cpu.so" "${CAPI_TORCH_LIB}/libc10.so")
# An RPATH, unlike a RUNPATH, wins over an LD_LIBRARY_PATH that leads to some other LibTorch.
target_link_options(capi_libtorch INTERFACE LINKER:--disable-new-dtags)

# Where an installed file looks for LibTorch, given the way from it to the prefix's libraries: through the link
# torch_capi/libtorch there, if the user has made one, and then where the build found it. A wheel is for other
# machines, and looks in its own site-packages, and then through the link that its command makes.
function(capi_libtorch_search_path libraries result)
  set(usual "${CAPI_TORCH_LIB}")
  if(SKBUILD)
    set(usual "${libraries}/../../torch/lib" "${libraries}/torch_capi-python-torch")
  endif()
  set(${result} "${libraries}/torch_capi/libtorch" ${usual} PARENT_SCOPE)
endfunction()

# Gives a target that is installed the same RPATH in the build tree. Otherwise CMake pads that one with empty entries,
# to make room for the other, and the loader takes an empty entry for the working folder.
function(capi_set_search_path name)
  set(path ${ARGN} ${CMAKE_INSTALL_RPATH})
  list(REMOVE_DUPLICATES path)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "${path}" BUILD_WITH_INSTALL_RPATH ON)
  if(NOT CAPI_PORTABLE)
    set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endfunction()
