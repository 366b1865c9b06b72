# A toolchain whose programs run where PyTorch's wheel does: on glibc 2.28, with the libstdc++ of such a system.
# It comes from conda-forge, with the libraries that the build needs.

get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(tools "${source}/.cache/portable/tools")
set(runtime "${source}/.cache/portable/runtime")
set(ENV{CAPI_PYTHON} "${Python_EXECUTABLE}") # pip's, which need not be on the PATH
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${source}/scripts/conda-env" "${tools}"
  gxx_impl_linux-64=12.4 sysroot_linux-64=2.28 yaml-cpp-static=0.8 fmt=12 nlohmann_json=3 cli11=2 zlib=1)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${source}/scripts/conda-env" "${runtime}" libstdcxx-ng=7.3)

set(CAPI_PORTABLE ON)
# These libraries become part of our binaries, so their licences are installed with them.
set(CAPI_LICENSES cli11 fmt nlohmann_json yaml-cpp-static zlib)
list(TRANSFORM CAPI_LICENSES PREPEND "${tools}/share/licenses/")
set(CMAKE_C_COMPILER "${tools}/bin/x86_64-conda-linux-gnu-gcc")
set(CMAKE_CXX_COMPILER "${tools}/bin/x86_64-conda-linux-gnu-g++")
set(CMAKE_PREFIX_PATH "${tools}")
set(ZLIB_LIBRARY "${tools}/lib/libz.a" CACHE FILEPATH "")

# Exceptions and streams pass between our code and LibTorch, so both must use the system's libstdc++. The linker takes
# from an old one all that it has, and copies the rest, such as std::filesystem, from the compiler's own.
file(GLOB newer "${tools}/lib/gcc/*/*/libstdc++.a")
file(CONFIGURE OUTPUT "${runtime}/linking/libstdc++.so" CONTENT "INPUT(\"${runtime}/lib/libstdc++.so.6\" \"${newer}\")\n")
# The specs that conda-forge makes the default would give each binary an RPATH into the toolchain.
file(GLOB specs "${tools}/lib/gcc/*/*/builtin.specs")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "\"-specs=${specs}\" \"-L${runtime}/linking\" -Wl,--exclude-libs,ALL")
endforeach()

# conda-forge has no Gloo. The system's headers serve, but without the rest of /usr/include.
if(EXISTS /usr/include/gloo)
  file(CREATE_LINK /usr/include/gloo "${tools}/include/gloo" SYMBOLIC)
endif()
