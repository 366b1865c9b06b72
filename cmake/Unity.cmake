# Most of the time that a small file takes to compile goes on LibTorch's headers and their templates, precompiled or
# not. So a folder's files are compiled together, and two of them must not have a private name in common.

# Files with flags of their own stay apart, as do generated ones, which are large.
function(capi_compile_together target)
  if(NOT CAPI_UNITY_BUILD)
    return()
  endif()
  set(most 26)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source IN_LIST CAPI_GENERATED_SOURCES)
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    list(APPEND earlier_in_${folder} "${source}")
    list(LENGTH earlier_in_${folder} place)
    math(EXPR part "(${place} - 1) / ${most}")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder}_${part})
  endforeach()
endfunction()
