/* torch-capi: all of LibTorch behind a plain C ABI. This is the one header to include.
 *
 * Every function follows the same rules.
 *
 * Errors     A function that can fail returns a capi_error *, which is NULL on success. Read it with
 *            capi_error_kind and capi_error_message, and free it with capi_error_release. After a failure no
 *            result has been written.
 * Arguments  They are borrowed: no call consumes or changes a handle of yours. Where the schema allows None, pass
 *            NULL, 0 for an enum, or the count CAPI_NONE for a list. Only a DLPack tensor is taken over.
 * Results    They follow the arguments, one out-pointer each, and are written last. A NULL out-pointer discards
 *            its result. Each handle that you get is yours to release; an undefined tensor is NULL. An array or
 *            a string is yours to capi_free, which releases none of the handles in it.
 * Callbacks  One gets its context first, and borrows its arguments until it returns. The library takes over each
 *            handle that it writes as a result, and a list's array, which comes from capi_alloc; so retain or
 *            duplicate an argument to give it back. It returns NULL, or an error, which its caller then returns.
 *            The destructor may be NULL. It runs exactly once, on any thread, even if registering fails.
 * Layers     capi_u_* takes LibTorch's own pointers: only NULL is checked, and capi_u_release gives one up.
 *            capi_m_* takes checked handles: a stale one is an error, and capi_m_release is fit to be a
 *            finalizer. Do not mix them; capi_m_tensor_from_unmanaged and its like convert.
 */
#ifndef CAPI_CAPI_H
#define CAPI_CAPI_H

#include "capi/layers.h"
#include "capi/managed_operators.h"
#include "capi/runtime.h"
#include "capi/types.h"
#include "capi/unmanaged_operators.h"
#include "capi/version.h"

#endif
