find_package(Threads REQUIRED)

foreach(name soak table_capacity poll_cost)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE torch_capi::torch_capi capi_warnings Threads::Threads)
endforeach()
