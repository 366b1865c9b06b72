find_package(Threads REQUIRED)

foreach(name soak table_capacity poll_cost scaling)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE torch_capi::torch_capi capi_warnings Threads::Threads)
endforeach()

# The programs of scripts/bench.
find_package(benchmark REQUIRED)

add_executable(calls calls.cpp)
target_link_libraries(calls PRIVATE torch_capi::torch_capi capi_libtorch)
add_executable(gpu gpu.cpp)
target_link_libraries(gpu PRIVATE torch_capi::torch_capi)
add_executable(workloads_capi workloads_main.cpp workloads_capi.cpp)
target_link_libraries(workloads_capi PRIVATE torch_capi::torch_capi)
add_executable(workloads_stock workloads_main.cpp workloads_stock.cpp)
target_link_libraries(workloads_stock PRIVATE capi_libtorch)
foreach(name calls gpu workloads_capi workloads_stock)
  target_link_libraries(${name} PRIVATE benchmark::benchmark capi_warnings)
endforeach()

add_executable(first_call first_call.c)
target_link_libraries(first_call PRIVATE capi_warnings ${CMAKE_DL_LIBS})

add_custom_target(table_programs)
add_dependencies(table_programs calls gpu workloads_capi workloads_stock first_call)
