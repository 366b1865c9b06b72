/* The case of bridge_test.c for one element type. */

static void TYPED(the_elements_are_shared_both_ways)(void) {
  THCTensor* old = TYPED(transposed)(TYPED(tensor)((real[]){1, 2, 3, 4, 5, 6}, SIZES(2, 3)));
  capi_u_tensor handle = THCTensor_(toUnmanaged)(state, old);
  EXPECT(capi_u_tensor_mul__t(handle, handle, NULL) == NULL);
  EXPECT(TYPED(has)(old, SIZES(3, 2), (real[]){1, 16, 4, 25, 9, 36}));

  THCTensor* back = TYPED(kept)(THCTensor_(newFromUnmanaged)(state, handle));
  EXPECT(THCTensor_(isSetTo)(state, back, old));
  THCTensor_(set2d)(state, back, 0, 1, 7);
  THCTensor_(resize1d)(state, back, 1000);
  real seen[6];
  EXPECT(capi_u_tensor_copy_to(handle, seen, sizeof seen) == NULL && seen[1] == 7 && seen[5] == 36);
  capi_u_release(handle);
  EXPECT(THCTensor_(get1d)(state, back, 5) == 36);
}

static void TYPED(run_type)(void) { RUN(TYPED(the_elements_are_shared_both_ways)); }
