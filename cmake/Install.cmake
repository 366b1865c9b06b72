# What `cmake --install` and CPack put in a prefix. Nothing in it names the prefix, so it can be moved.

include(CMakePackageConfigHelpers)

set(package "${PROJECT_BINARY_DIR}/package")
set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/torch_capi")
set(libraries torch_capi)
if(CAPI_BUILD_THC)
  list(APPEND libraries torch_capi_thc)
endif()

# All that must be built before installing.
add_custom_target(torch_capi_installed)
add_dependencies(torch_capi_installed ${libraries} torch-capi)

install(TARGETS ${libraries} EXPORT torch_capi)
install(TARGETS torch-capi)
if(TARGET torch_capi_cuda)
  install(TARGETS torch_capi_cuda DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
if(CAPI_GENERATOR)
  install(PROGRAMS "${CAPI_GENERATOR}" TYPE BIN RENAME torch-capi-gen)
else()
  install(TARGETS torch-capi-gen)
endif()
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/torch_capi" TYPE DATA PATTERN configure EXCLUDE)
file(RELATIVE_PATH to_lib "${CMAKE_INSTALL_FULL_DATADIR}/torch_capi/haskell" "${CMAKE_INSTALL_FULL_LIBDIR}")
capi_write_haskell_configure("${to_lib}" "${package}")
install(PROGRAMS "${package}/configure" DESTINATION "${CMAKE_INSTALL_DATADIR}/torch_capi/haskell")
install(DIRECTORY spec DESTINATION "${CMAKE_INSTALL_DATADIR}/torch_capi")
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)
if(CAPI_PORTABLE)
  install(DIRECTORY ${CAPI_LICENSES} DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses")
endif()

# The folder in which a link names another copy of LibTorch.
install(DIRECTORY DESTINATION "${CMAKE_INSTALL_LIBDIR}/torch_capi")

install(EXPORT torch_capi NAMESPACE torch_capi:: FILE torch_capi-targets.cmake DESTINATION "${cmake_folder}")
configure_package_config_file(cmake/torch_capi-config.cmake.in "${package}/torch_capi-config.cmake"
  INSTALL_DESTINATION "${cmake_folder}" PATH_VARS CMAKE_INSTALL_DATADIR)
write_basic_package_version_file("${package}/torch_capi-config-version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${package}/torch_capi-config.cmake" "${package}/torch_capi-config-version.cmake"
  DESTINATION "${cmake_folder}")

foreach(folder PREFIX FULL_LIBDIR FULL_INCLUDEDIR FULL_DATADIR)
  file(RELATIVE_PATH to_${folder} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_${folder}}")
  string(REGEX REPLACE "/$" "" to_${folder} "${to_${folder}}")
endforeach()
foreach(library IN LISTS libraries)
  set(description "${PROJECT_DESCRIPTION}")
  set(more_flags "")
  if(library STREQUAL "torch_capi_thc")
    set(description "The legacy THC interface, on today's LibTorch")
    set(more_flags " -I\${includedir}/THC")
  endif()
  configure_file(cmake/torch_capi.pc.in "${package}/${library}.pc" @ONLY)
  install(FILES "${package}/${library}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_PACKAGE_FILE_NAME "torch-capi-${PROJECT_VERSION}-libtorch-${CAPI_TORCH_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
  include(CPack)
endif()
