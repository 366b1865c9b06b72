# Most of the time that a small file takes to compile goes on LibTorch's headers and their templates. These functions
# spend that time less often. Both can hide a missing #include, so the preset `includes` builds without them.

if(NOT CAPI_PRECOMPILED_HEADERS)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# Compiles the files of each folder as one, so two files of a folder must not have a private name in common. Files
# with flags of their own stay apart, as do generated ones, which are large. AS_ONE puts all the target's folders in one
# group, which makes a clean build quicker and an edit slower.
function(capi_compile_together target)
  cmake_parse_arguments(PARSE_ARGV 1 arg AS_ONE "" "")
  if(NOT CAPI_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source IN_LIST CAPI_GENERATED_SOURCES OR NOT source MATCHES "\\.cpp$")
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(arg_AS_ONE)
      set(folder all)
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# Makes a target that only precompiles those headers, for others with the same flags to REUSE_FROM. It waits for
# nothing, and so keeps a core busy while the generator runs.
function(capi_add_precompiled_headers name)
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp" CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp")
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()
