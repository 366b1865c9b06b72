# The command torch-capi. It loads the library only on request, so that it can still report when that fails.
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

file(RELATIVE_PATH to_data "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH to_include "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH to_prefix "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_PREFIX}")
capi_libtorch_search_path("$ORIGIN/${to_libraries}" libtorch_path)

# CLI11 is slow to compile with optimization, but reading the manifest takes five times as long without it. main.cpp
# comes last, so that the linker keeps the optimized copy of each template that the files share.
add_executable(torch-capi flags.cpp inspect.cpp listing.cpp manifest.cpp python_names.cpp report.cpp search.cpp main.cpp)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
capi_compile_together(torch-capi)
add_dependencies(torch-capi torch_capi)
target_include_directories(torch-capi PRIVATE "${PROJECT_BINARY_DIR}/include")
target_link_libraries(torch-capi PRIVATE capi_warnings nlohmann_json::nlohmann_json CLI11::CLI11 ${CMAKE_DL_LIBS})
target_link_options(torch-capi PRIVATE LINKER:--disable-new-dtags)
target_compile_definitions(torch-capi PRIVATE
  CAPI_TOOL_VERSION="${PROJECT_VERSION}" CAPI_TOOL_TO_DATA="${to_data}" CAPI_TOOL_TO_PREFIX="${to_prefix}"
  CAPI_TOOL_TO_INCLUDE="${to_include}" CAPI_TOOL_TO_LIBRARIES="${to_libraries}"
  CAPI_TOOL_LIBRARY="$<TARGET_SONAME_FILE_NAME:torch_capi>")
capi_set_search_path(torch-capi "$ORIGIN/${to_libraries}" "$ORIGIN/../lib" ${libtorch_path})
