add_executable(quickstart_c c/quickstart.c)
target_link_libraries(quickstart_c PRIVATE torch_capi::torch_capi capi_warnings)
