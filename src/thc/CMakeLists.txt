# libtorch_capi_thc.so. It does not need libtorch_capi.so, and has its own copy of the little that they share.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/THC/*.h")
foreach(header IN LISTS headers)
  configure_file("${PROJECT_SOURCE_DIR}/include/${header}" "${PROJECT_BINARY_DIR}/include/${header}" COPYONLY)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../process/*.cpp)
list(APPEND sources ../core/error.cpp ../core/exceptions.cpp)

capi_add_library(torch_capi_thc "${CMAKE_CURRENT_SOURCE_DIR}/exports.map" ${sources})
add_library(torch_capi::torch_capi_thc ALIAS torch_capi_thc)
# Old programs write both <THC/THC.h> and "THC.h".
target_include_directories(torch_capi_thc INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/THC>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/THC>")
target_precompile_headers(torch_capi_thc REUSE_FROM capi_headers)

if(CAPI_SANITIZED_COPY)
  capi_add_sanitized_copy(torch_capi_thc "${CMAKE_CURRENT_SOURCE_DIR}/exports.map" ${sources})
endif()
