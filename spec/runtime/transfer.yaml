# Moving between the layers. The argument is borrowed, as always, so it still needs its own release.

- declare: tensor_from_unmanaged(unmanaged_tensor source) -> (tensor result)
  doc: A new handle, in this layer, to the tensor behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: tensor_to_unmanaged(tensor self) -> (unmanaged_tensor result)
  doc: A new unmanaged handle to the same tensor, to be released with capi_u_release.
  constant_time: true

- declare: generator_from_unmanaged(unmanaged_generator source) -> (generator result)
  doc: A new handle, in this layer, to the generator behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: generator_to_unmanaged(generator self) -> (unmanaged_generator result)
  doc: A new unmanaged handle to the same generator, to be released with capi_u_release.
  constant_time: true

- declare: storage_from_unmanaged(unmanaged_storage source) -> (storage result)
  doc: A new handle, in this layer, to the storage behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: storage_to_unmanaged(storage self) -> (unmanaged_storage result)
  doc: A new unmanaged handle to the same storage, to be released with capi_u_release.
  constant_time: true

- declare: autograd_ctx_from_unmanaged(unmanaged_autograd_ctx source) -> (autograd_ctx result)
  doc: A new handle, in this layer, to the ctx behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: autograd_ctx_to_unmanaged(autograd_ctx self) -> (unmanaged_autograd_ctx result)
  doc: A new unmanaged handle to the same ctx, to be released with capi_u_release.
  constant_time: true

- declare: hook_from_unmanaged(unmanaged_hook source) -> (hook result)
  doc: A new handle, in this layer, to the hook behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: hook_to_unmanaged(hook self) -> (unmanaged_hook result)
  doc: A new unmanaged handle to the same hook, to be released with capi_u_release.
  constant_time: true

- declare: optimizer_from_unmanaged(unmanaged_optimizer source) -> (optimizer result)
  doc: A new handle, in this layer, to the optimizer behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: optimizer_to_unmanaged(optimizer self) -> (unmanaged_optimizer result)
  doc: A new unmanaged handle to the same optimizer, to be released with capi_u_release.
  constant_time: true

- declare: grad_scaler_from_unmanaged(unmanaged_grad_scaler source) -> (grad_scaler result)
  doc: A new handle, in this layer, to the scaler behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: grad_scaler_to_unmanaged(grad_scaler self) -> (unmanaged_grad_scaler result)
  doc: A new unmanaged handle to the same scaler, to be released with capi_u_release.
  constant_time: true

- declare: weights_file_from_unmanaged(unmanaged_weights_file source) -> (weights_file result)
  doc: A new handle, in this layer, to the file behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: weights_file_to_unmanaged(weights_file self) -> (unmanaged_weights_file result)
  doc: A new unmanaged handle to the same file, to be released with capi_u_release.
  constant_time: true

- declare: value_from_unmanaged(unmanaged_value source) -> (value result)
  doc: A new handle, in this layer, to the value behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: value_to_unmanaged(value self) -> (unmanaged_value result)
  doc: A new unmanaged handle to the same value, to be released with capi_u_release.
  constant_time: true

- declare: script_module_from_unmanaged(unmanaged_script_module source) -> (script_module result)
  doc: A new handle, in this layer, to the module behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: script_module_to_unmanaged(script_module self) -> (unmanaged_script_module result)
  doc: A new unmanaged handle to the same module, to be released with capi_u_release.
  constant_time: true

- declare: aoti_model_from_unmanaged(unmanaged_aoti_model source) -> (aoti_model result)
  doc: A new handle, in this layer, to the model behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: aoti_model_to_unmanaged(aoti_model self) -> (unmanaged_aoti_model result)
  doc: A new unmanaged handle to the same model, to be released with capi_u_release.
  constant_time: true

- declare: event_from_unmanaged(unmanaged_event source) -> (event result)
  doc: A new handle, in this layer, to the event behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: event_to_unmanaged(event self) -> (unmanaged_event result)
  doc: A new unmanaged handle to the same event, to be released with capi_u_release.
  constant_time: true

- declare: cuda_graph_from_unmanaged(unmanaged_cuda_graph source) -> (cuda_graph result)
  doc: A new handle, in this layer, to the graph behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: cuda_graph_to_unmanaged(cuda_graph self) -> (unmanaged_cuda_graph result)
  doc: A new unmanaged handle to the same graph, to be released with capi_u_release.
  constant_time: true

- declare: process_group_from_unmanaged(unmanaged_process_group source) -> (process_group result)
  doc: A new handle, in this layer, to the group behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: process_group_to_unmanaged(process_group self) -> (unmanaged_process_group result)
  doc: A new unmanaged handle to the same group, to be released with capi_u_release.
  constant_time: true

- declare: work_from_unmanaged(unmanaged_work source) -> (work result)
  doc: A new handle, in this layer, to the work behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: work_to_unmanaged(work self) -> (unmanaged_work result)
  doc: A new unmanaged handle to the same work, to be released with capi_u_release.
  constant_time: true
