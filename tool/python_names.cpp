#include "python_names.h"

#include <iterator>
#include <map>
#include <sstream>

namespace capitool {
namespace {

const std::map<std::string_view, const char*> kCounterparts = {
    {"no_grad", "mode_enter_no_grad mode_leave"},
    {"enable_grad", "mode_enter_enable_grad mode_leave"},
    {"set_grad_enabled", "mode_enter_no_grad mode_enter_enable_grad mode_leave"},
    {"is_grad_enabled", "mode_grad_enabled"},
    {"inference_mode", "mode_enter_inference mode_leave"},
    {"autocast", "mode_enter_autocast mode_leave"},
    {"amp.autocast", "mode_enter_autocast mode_leave"},
    {"amp.GradScaler", "grad_scaler_new"},
    {"tensor", "tensor_from_data"},
    {"as_tensor", "tensor_from_data tensor_from_buffer"},
    {"from_numpy", "tensor_from_buffer tensor_from_dlpack"},
    {"frombuffer", "tensor_from_buffer"},
    {"from_dlpack", "tensor_from_dlpack"},
    {"load", "weights_load value_load"},
    {"save", "weights_save_as value_save"},
    {"Generator", "generator_new"},
    {"get_rng_state", "generator_state generator_default"},
    {"set_rng_state", "generator_set_state generator_default"},
    {"set_num_threads", "threads_set_count"},
    {"get_num_threads", "threads_count"},
    {"set_default_dtype", "dtype_set_default"},
    {"get_default_dtype", "dtype_default"},
    {"set_float32_matmul_precision", "matmul_set_float32_precision"},
    {"use_deterministic_algorithms", "algorithms_set_deterministic"},
    {"set_printoptions", "tensor_format"},
    {"unique", "_unique2 unique_dim"},
    {"compile", "program_optimize capture_begin"},
    {"vmap", "autograd_vmap"},
    {"func.vmap", "autograd_vmap"},
    {"func.jvp", "autograd_jvp"},
    {"func.vjp", "autograd_vjp"},
    {"func.grad", "autograd_vjp"},
    {"func.jacrev", "autograd_vjp autograd_vmap"},
    {"func.jacfwd", "autograd_jvp autograd_vmap"},
    {"autograd.Function", "autograd_apply"},
    {"autograd.set_detect_anomaly", "autograd_set_anomaly_detection"},
    {"autograd.forward_ad.dual_level", "mode_enter_forward_ad mode_leave"},
    {"autograd.forward_ad.make_dual", "autograd_make_dual"},
    {"autograd.forward_ad.unpack_dual", "autograd_unpack_dual"},
    {"utils.checkpoint.checkpoint", "autograd_checkpoint"},
    {"utils.checkpoint", "autograd_checkpoint"},
    {"func.hessian", "autograd_vjp autograd_vmap"},
    {"np.load", "weights_load"},
    {"np.savez", "weights_save_as"},
    {"load_file", "weights_load_mapped weights_load"},
    {"save_file", "weights_save"},
    {"record_function", "mode_enter_profiler_range mode_leave"},
    {"profiler.profile", "profiler_begin profiler_end profiler_table"},
    {"profiler.record_function", "mode_enter_profiler_range mode_leave"},
    {"export.load", "program_load"},
    {"export.save", "program_save"},
    {"jit.load", "script_module_load"},
    {"jit.trace", "script_module_trace"},
    {"optim.SGD", "optimizer_new_sgd"},
    {"optim.Adam", "optimizer_new_adam"},
    {"optim.AdamW", "optimizer_new_adamw"},
    {"optim.RMSprop", "optimizer_new_rmsprop"},
    {"optim.Adagrad", "optimizer_new_adagrad"},
    {"optim.LBFGS", "optimizer_new_lbfgs"},
    {"nn.utils.clip_grad_norm_", "grad_clip_norm"},
    {"nn.utils.clip_grad_value_", "grad_clip_value"},
    {"nn.BatchNorm1d", "batch_norm"},
    {"nn.BatchNorm2d", "batch_norm"},
    {"nn.functional.cross_entropy", "cross_entropy_loss"},
    {"nn.functional.nll_loss", "nll_loss_nd"},
    {"nn.functional.interpolate", "upsample_nearest2d upsample_bilinear2d upsample_bicubic2d upsample_linear1d"},
    {"nn.functional.grid_sample", "grid_sampler"},
    {"nn.functional.affine_grid", "affine_grid_generator"},
    {"nn.functional.logsigmoid", "log_sigmoid"},
    {"nn.functional.dropout2d", "feature_dropout"},
    {"nn.functional.unfold", "im2col"},
    {"nn.functional.fold", "col2im"},
    {"nn.functional.normalize", "linalg_vector_norm clamp_min div"},
    {"cuda.get_device_name", "cuda_device_name"},
    {"cuda.get_device_capability", "cuda_device_capability"},
    {"cuda.set_device", "cuda_set_current_device"},
    {"cuda.device", "mode_enter_device mode_leave"},
    {"cuda.stream", "mode_enter_stream mode_leave"},
    {"cuda.Stream", "stream_new"},
    {"cuda.Event", "event_new"},
    {"cuda.graph", "cuda_graph_begin cuda_graph_end"},
    {"cuda.empty_cache", "cuda_memory_trim"},
    {"cuda.memory_allocated", "memory_live_bytes"},
    {"cuda.max_memory_allocated", "memory_peak_bytes"},
    {"distributed.init_process_group", "process_group_from_env process_group_new"},
    {"distributed.batch_isend_irecv", "process_group_send_receive"},
    {"Tensor.shape", "tensor_sizes"},
    {"Tensor.size", "tensor_sizes tensor_size"},
    {"Tensor.ndim", "tensor_dim"},
    {"Tensor.dtype", "tensor_scalar_type"},
    {"Tensor.grad_fn", "tensor_grad_fn_name"},
    {"Tensor.requires_grad_", "tensor_set_requires_grad"},
    {"Tensor.numpy", "tensor_copy_to tensor_to_dlpack"},
    {"Tensor.tolist", "tensor_copy_to"},
    {"Tensor.T", "numpy_T"},
    {"Tensor.cpu", "tensor_to_o"},
    {"Tensor.cuda", "tensor_to_o"},
    {"Tensor.float", "tensor_to_s"},
    {"Tensor.double", "tensor_to_s"},
    {"Tensor.half", "tensor_to_s"},
    {"Tensor.bfloat16", "tensor_to_s"},
    {"Tensor.long", "tensor_to_s"},
    {"Tensor.int", "tensor_to_s"},
    {"Tensor.bool", "tensor_to_s"},
    {"Tensor.__getitem__", "tensor_getitem"},
    {"Tensor.__setitem__", "tensor_setitem tensor_setitem_scalar"},
    {"Tensor.__repr__", "tensor_to_string"},
};

}  // namespace

std::vector<std::string> counterparts(std::string_view name) {
  std::istringstream words(kCounterparts.contains(name) ? kCounterparts.at(name) : "");
  return {std::istream_iterator<std::string>(words), {}};
}

std::vector<std::string> python_names() {
  std::vector<std::string> names;
  names.reserve(kCounterparts.size());
  for (const auto& entry : kCounterparts) names.emplace_back(entry.first);
  return names;
}

}  // namespace capitool
