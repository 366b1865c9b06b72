# The sweep for kernels that crash. It is slow, so only scripts/prerelease runs all of it.
find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS parity/crashes/*.cpp)
add_executable(crash_sweep ${sources})
capi_compile_together(crash_sweep)
target_link_libraries(crash_sweep PRIVATE sweep_support CLI11::CLI11)
target_precompile_headers(crash_sweep REUSE_FROM test_support)
