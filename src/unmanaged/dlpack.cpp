#include "core/exported.h"
#include "process/visit.h"
#include "runtime/base/dlpack_owner.h"

void capi_dlpack_release(DLManagedTensorVersioned* source) {
  const capi::Visit visit;
  if (source != nullptr && capi::Visit::obstacle() == nullptr) capi::runtime::CallDlPackDeleter()(source);
}
