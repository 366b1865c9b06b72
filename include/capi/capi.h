/* torch-capi: LibTorch behind a plain C ABI.
 *
 * This header declares everything. To read about one topic, open its own header, such as capi/tensor.h or
 * capi/optim.h; capi/runtime.h lists them all. Every function follows the rules below.
 *
 * Errors     A function that can fail returns a capi_error *, which is NULL on success. Read an error with
 *            capi_error_kind and capi_error_message, and free it with capi_error_release. A call that fails writes
 *            no results. Define CAPI_WARN_IGNORED_ERRORS before the first include to have the compiler warn when
 *            you ignore an error.
 *
 * Arguments  Arguments are borrowed: no call releases or changes a handle that you pass to it. The one exception
 *            is a DLPack tensor, which the call takes ownership of. For an optional argument, Python's None is NULL
 *            for a pointer or a handle, 0 for an enum, and the count CAPI_NONE for a list.
 *
 * Results    Each result has an out-pointer after the arguments. Pass NULL to discard a result. Results are written
 *            last, so an out-pointer may point at an argument. You own each handle that is returned, and must
 *            release it; an undefined tensor is returned as NULL. Free a returned array or string with capi_free,
 *            which does not release the handles in an array.
 *
 * Layers     capi_u_* functions (unmanaged) take LibTorch's own pointers as handles, and check them only for NULL.
 *            Release those with capi_u_release. capi_m_* functions (managed) take checked handles, so using a
 *            released one is an error. Release those with capi_m_release, which is safe to use as a garbage
 *            collector's finalizer. Never pass a handle to the other layer; convert it with a function such as
 *            capi_m_tensor_from_unmanaged.
 *
 * Callbacks  A callback receives your context pointer first, and returns NULL or an error. The function that ran
 *            the callback then returns that error. The callback's arguments are borrowed until it returns. The
 *            library takes ownership of each handle that it writes as a result, so retain or duplicate an argument
 *            to return it. The library also frees the array of a returned list, so allocate that with capi_alloc.
 *            The context's destructor, which may be NULL, is called exactly once, even if registration fails, and
 *            may run on any thread.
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
