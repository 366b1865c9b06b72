# The tests of hs-bindings-example. Its sources are the same for every LibTorch, so only one build need run them.

set(cabal "${PROJECT_SOURCE_DIR}/scripts/cabal" "${PROJECT_BINARY_DIR}")
add_test(NAME haskell_build COMMAND ${cabal} build all)
set_tests_properties(haskell_build PROPERTIES FIXTURES_SETUP haskell_build COST 2000 LABELS haskell)

foreach(program quickstart thc)
  add_test(NAME haskell_${program}
    COMMAND "${expect}" "${CMAKE_CURRENT_LIST_DIR}/${program}-haskell.txt" ${cabal} run -v0 ${program})
  set_tests_properties(haskell_${program} PROPERTIES FIXTURES_REQUIRED haskell_build RESOURCE_LOCK cabal LABELS haskell)
endforeach()

# It fails if its results differ from those of the code that it captured.
add_test(NAME haskell_capture COMMAND ${cabal} run -v0 capture)
set_tests_properties(haskell_capture PROPERTIES FIXTURES_REQUIRED haskell_build RESOURCE_LOCK cabal LABELS haskell)

if(NOT CAPI_TORCH_PYTHON)
  return()
endif()

function(add_haskell_test name labels needs)
  add_python_test(haskell_${name} "haskell_build;${needs}" ${ARGN})
  set_tests_properties(haskell_${name} PROPERTIES RESOURCE_LOCK cabal LABELS "haskell;${labels}")
  set_property(TEST haskell_${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
    "PYTHONPATH=path_list_append:${CMAKE_CURRENT_FUNCTION_LIST_DIR}" "CAPI_EXPECTED=set:${expected}")
endfunction()

set(expected "${CMAKE_CURRENT_BINARY_DIR}/haskell-expected.pt")
add_haskell_test(expected "" python_packages "${CAPI_TORCH_PYTHON}" -m expected "${expected}")
add_haskell_test(spec "" haskell_expected ${cabal} run -v0 spec)
add_haskell_test(libtorch_ffi "" "" ${cabal} run -v0 libtorch-ffi-spec)
add_haskell_test(modules "" "" ${unittest} modules_test)
add_haskell_test(tutorial "" python_packages ${unittest} tutorial_test)
add_haskell_test(train "" python_packages ${unittest} train_test.MadeUp)
add_haskell_test(fine_tune "" python_packages ${unittest} fine_tune_test)
add_haskell_test(torchrun distributed python_packages ${unittest} train_test.UnderTorchrun)

add_haskell_test(train_fashion download python_packages ${unittest} train_test.FashionMnist)
add_haskell_test(generate download python_transformers ${unittest} generate_test)
set_tests_properties(haskell_train_fashion haskell_generate PROPERTIES PROCESSORS 2)
