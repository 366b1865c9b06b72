foreach(example quickstart train)
  add_executable(${example}_c c/${example}.c)
  target_link_libraries(${example}_c PRIVATE torch_capi::torch_capi capi_warnings)
endforeach()

# Only this one needs stb, to read images.
add_executable(classify_c EXCLUDE_FROM_ALL c/classify.c)
target_link_libraries(classify_c PRIVATE torch_capi::torch_capi capi_warnings stb)
