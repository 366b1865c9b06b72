include(Libraries)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)

capi_add_libtorch_headers(capi_headers)

# What every call and every allocation goes through has the build type's own optimization. The rest spends its time in
# LibTorch, so that more than -O1 would only make the build longer.
file(GLOB every_call CONFIGURE_DEPENDS process/*.cpp core/*.cpp unmanaged/*.cpp managed/*.cpp runtime/memory/*.cpp)
file(GLOB_RECURSE features CONFIGURE_DEPENDS runtime/*.cpp checks/*.cpp)
file(GLOB torchscript CONFIGURE_DEPENDS runtime/torchscript/*.cpp)
list(REMOVE_ITEM features ${every_call} ${torchscript})
if(NOT CAPI_BUILD_TORCHSCRIPT)
  set(torchscript "${CAPI_GENERATED}/without/torchscript.cpp")
endif()
foreach(name unmanaged_runtime managed_runtime layout_checks preconditions)
  list(APPEND features "${CAPI_GENERATED}/${name}.cpp")
endforeach()

capi_add_part(capi_features -O1 ${features})
capi_add_part(capi_torchscript -O1 ${torchscript})
capi_add_part(capi_unmanaged_operators -O1 ${CAPI_UNMANAGED_OPERATORS})
target_compile_options(capi_unmanaged_operators PRIVATE -foptimize-sibling-calls)
# A managed wrapper is only a row of calls, which come out the same at this level, in 40% of the time.
capi_add_part(capi_managed_operators -Og ${CAPI_MANAGED_OPERATORS})
set(operators $<TARGET_OBJECTS:capi_unmanaged_operators> $<TARGET_OBJECTS:capi_managed_operators>)

capi_add_library(torch_capi "${CAPI_GENERATED}/exports.map" ${every_call} $<TARGET_OBJECTS:capi_features>
  $<TARGET_OBJECTS:capi_torchscript> ${operators})
add_library(torch_capi::torch_capi ALIAS torch_capi)

set(dependencies ZLIB::ZLIB nlohmann_json::nlohmann_json)
foreach(target capi_features torch_capi)
  target_link_libraries(${target} PRIVATE ${dependencies})
endforeach()

foreach(target capi_features capi_torchscript capi_unmanaged_operators torch_capi)
  target_precompile_headers(${target} REUSE_FROM capi_headers)
endforeach()
set(without_libtorch ${every_call} ${features})
list(FILTER without_libtorch INCLUDE REGEX "/(managed/[^/]*|managed_runtime.cpp|layout_checks.cpp)$")
set_source_files_properties(${without_libtorch} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The only files with instructions that not every x86-64 has.
function(compile_for source)
  set_source_files_properties(runtime/program/kernels/${source} PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-math-errno;-fno-trapping-math;-mfma;${ARGN}")
endfunction()
compile_for(avx2.cpp -mavx2)
compile_for(avx512.cpp -mavx512f -mavx512vl -mavx512bw -mavx512dq)

find_path(CAPI_GLOO_INCLUDE gloo/rendezvous/store.h HINTS "${CAPI_TORCH_INCLUDE}" DOC "The folder that holds gloo/, or OFF")
if(CAPI_GLOO_INCLUDE)
  set(unusual "${CAPI_GLOO_INCLUDE}")
  list(REMOVE_ITEM unusual ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  # Only this file sees Gloo's headers, so that the precompiled ones serve with and without them.
  list(TRANSFORM unusual PREPEND -isystem)
  set_source_files_properties(runtime/distributed/gloo.cpp PROPERTIES
    COMPILE_DEFINITIONS CAPI_HAS_GLOO COMPILE_OPTIONS "${unusual}")
else()
  message(STATUS "Without Gloo: its headers were not found")
endif()

file(STRINGS "${CAPI_TORCH_LIB}/libc10.so" mentions REGEX "mimalloc" LIMIT_COUNT 1)
string(COMPARE NOTEQUAL "${mentions}" "" own_malloc)
set_source_files_properties(runtime/memory/cpu_allocator.cpp PROPERTIES
  COMPILE_DEFINITIONS CAPI_LIBTORCH_HAS_OWN_MALLOC=${own_malloc})

# The same objects, linked as CAPI_BUILD_TORCHSCRIPT=OFF links them, for a test of that option.
if(CAPI_BUILD_TESTS AND NOT CAPI_SANITIZE)
  capi_add_library(without_torchscript "${CAPI_GENERATED}/exports.map" "${CAPI_GENERATED}/without/torchscript.cpp"
    $<TARGET_OBJECTS:torch_capi> $<TARGET_OBJECTS:capi_features> ${operators})
  target_link_libraries(without_torchscript PRIVATE ${dependencies})
  target_precompile_headers(without_torchscript REUSE_FROM capi_headers)
  set_target_properties(without_torchscript PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endif()

# The operators' wrappers are most of a sanitized build, and all alike. This copy takes them from the ordinary one.
if(CAPI_SANITIZED_COPY)
  add_library(capi_sanitizers INTERFACE)
  target_compile_options(capi_sanitizers INTERFACE -O0 -fsanitize=address,undefined ${CAPI_SANITIZER_OPTIONS})
  target_link_options(capi_sanitizers INTERFACE -fsanitize=address,undefined)
  capi_add_libtorch_headers(capi_sanitized_headers)
  target_link_libraries(capi_sanitized_headers PRIVATE capi_sanitizers)
  set_target_properties(capi_sanitized_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  capi_add_sanitized_copy(torch_capi "${CAPI_GENERATED}/exports.map" ${every_call} ${features} ${torchscript}
    ${operators})
  target_link_libraries(sanitized_torch_capi PRIVATE ${dependencies})
endif()

if(CAPI_CUDA_INCLUDE)
  add_subdirectory(cuda)
endif()
if(CAPI_BUILD_THC)
  add_subdirectory(thc)
endif()
