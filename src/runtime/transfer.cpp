// The wrappers do the work of moving between the layers: here an object is the same in both.
#include "declared/transfer.h"

#include "runtime/objects.h"

namespace capi::runtime {

at::Tensor tensor_from_unmanaged(const at::Tensor& source) { return source; }
at::Tensor tensor_to_unmanaged(const at::Tensor& self) { return self; }

at::Generator generator_from_unmanaged(at::Generator source) { return source; }
at::Generator generator_to_unmanaged(at::Generator self) { return self; }

at::Storage storage_from_unmanaged(const at::Storage& source) { return source; }
at::Storage storage_to_unmanaged(const at::Storage& self) { return self; }

Ref<AutogradCtx> autograd_ctx_from_unmanaged(AutogradCtx& source) { return share(source); }
Ref<AutogradCtx> autograd_ctx_to_unmanaged(AutogradCtx& self) { return share(self); }

Ref<Hook> hook_from_unmanaged(Hook& source) { return share(source); }
Ref<Hook> hook_to_unmanaged(Hook& self) { return share(self); }

Ref<Optimizer> optimizer_from_unmanaged(Optimizer& source) { return share(source); }
Ref<Optimizer> optimizer_to_unmanaged(Optimizer& self) { return share(self); }

Ref<GradScaler> grad_scaler_from_unmanaged(GradScaler& source) { return share(source); }
Ref<GradScaler> grad_scaler_to_unmanaged(GradScaler& self) { return share(self); }

Ref<WeightsFile> weights_file_from_unmanaged(WeightsFile& source) { return share(source); }
Ref<WeightsFile> weights_file_to_unmanaged(WeightsFile& self) { return share(self); }

Ref<Value> value_from_unmanaged(Value& source) { return share(source); }
Ref<Value> value_to_unmanaged(Value& self) { return share(self); }

Ref<ScriptModule> script_module_from_unmanaged(ScriptModule& source) { return share(source); }
Ref<ScriptModule> script_module_to_unmanaged(ScriptModule& self) { return share(self); }

Ref<AotiModel> aoti_model_from_unmanaged(AotiModel& source) { return share(source); }
Ref<AotiModel> aoti_model_to_unmanaged(AotiModel& self) { return share(self); }

Ref<Event> event_from_unmanaged(Event& source) { return share(source); }
Ref<Event> event_to_unmanaged(Event& self) { return share(self); }

Ref<CudaGraph> cuda_graph_from_unmanaged(CudaGraph& source) { return share(source); }
Ref<CudaGraph> cuda_graph_to_unmanaged(CudaGraph& self) { return share(self); }

Ref<ProcessGroup> process_group_from_unmanaged(ProcessGroup& source) { return share(source); }
Ref<ProcessGroup> process_group_to_unmanaged(ProcessGroup& self) { return share(self); }

Ref<Work> work_from_unmanaged(Work& source) { return share(source); }
Ref<Work> work_to_unmanaged(Work& self) { return share(self); }

}  // namespace capi::runtime
