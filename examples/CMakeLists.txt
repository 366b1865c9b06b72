foreach(example quickstart train)
  add_executable(${example}_c c/${example}.c)
  target_link_libraries(${example}_c PRIVATE torch_capi::torch_capi capi_warnings)
endforeach()
