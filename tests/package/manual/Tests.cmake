# The manual's fragments of C become <page>_<number>.inc, which the program here includes where they make sense.

set(fragments "${CMAKE_CURRENT_BINARY_DIR}/manual")
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  get_filename_component(name "${page}" NAME_WE)
  file(READ "${page}" rest)
  set(number 0)
  while(rest MATCHES "```c\n([^`]*)```(.*)")
    set(rest "${CMAKE_MATCH_2}")
    math(EXPR number "${number} + 1")
    file(CONFIGURE OUTPUT "${fragments}/${name}_${number}.inc" CONTENT "@CMAKE_MATCH_1@" @ONLY)
  endwhile()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.c")
add_executable(manual_fragments ${sources})
target_include_directories(manual_fragments PRIVATE . "${fragments}")
target_compile_options(manual_fragments PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)
target_link_libraries(manual_fragments PRIVATE torch_capi torch_capi_thc capi_warnings m)
# C11 lets a typedef be repeated, which shows that the manual's is the header's.
set_target_properties(manual_fragments PROPERTIES C_STANDARD 11)

add_test(NAME manual_fragments COMMAND manual_fragments ${samples})
if(samples)
  set_tests_properties(manual_fragments PROPERTIES FIXTURES_REQUIRED python_samples)
endif()
add_client_test(manual "" manual_test)
