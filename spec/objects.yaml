# The kinds of object that a handle can stand for, 256 at most. For each one the generator writes the C types of both
# layers, the Haskell types, and the functions <name>_from_unmanaged and <name>_to_unmanaged.
#
# An object of our own is the class with its name in CamelCase, in the namespace capi::runtime. It derives from
# c10::intrusive_ptr_target, and `header` defines it.
#
# LibTorch's own classes give `libtorch` instead, with the `letter` that stands for them in an operator's name. C++
# functions take them by const reference, unless `by_value` is set.

- name: tensor
  doc: A tensor. NULL is the undefined tensor, or None.
  libtorch: at::Tensor
  letter: t

- name: generator
  doc: A random number generator.
  libtorch: at::Generator
  letter: G
  by_value: true

- name: storage
  doc: The block of memory behind a tensor and its views.
  libtorch: at::Storage
  letter: S

- name: autograd_ctx
  doc: The context of one call of a custom autograd function, which its forward and backward passes share.
  header: runtime/autograd/autograd_ctx.h

- name: hook
  doc: A registered gradient hook, which can be removed through this handle.
  header: runtime/autograd/hook.h

- name: optimizer
  doc: An optimizer, with its parameter groups and state.
  header: runtime/optim/optimizer.h

- name: grad_scaler
  doc: A gradient scaler for mixed-precision training.
  header: runtime/optim/grad_scaler.h

- name: weights_file
  doc: An open file of weights, from which tensors are loaded one at a time.
  header: runtime/weights/weights_file.h

- name: value
  doc: An argument or result of a model or of an operator called by name, such as a number, a tensor or a tuple.
  header: runtime/base/value.h

- name: script_module
  doc: A TorchScript module.
  header: runtime/torchscript/objects.h

- name: aoti_model
  doc: A loaded AOTInductor package.
  header: runtime/models/aoti_model.h

- name: event
  doc: A marker in a stream, for waiting and for timing.
  header: runtime/device/event.h

- name: cuda_graph
  doc: A captured sequence of CUDA kernels that can be replayed.
  header: runtime/device/cuda_graph.h

- name: process_group
  doc: A group of processes that run collective operations together.
  header: runtime/distributed/process_group.h

- name: work
  doc: An asynchronous collective operation that has been started.
  header: runtime/distributed/process_group.h

- name: script_graph
  doc: A TorchScript graph, whose blocks, nodes and values are numbered.
  header: runtime/torchscript/objects.h

- name: program
  doc: A graph of operator calls with its weights, such as a model from torch.export.
  header: runtime/program/program.h

- name: capture
  doc: A recording of the operators that a thread runs, which becomes a program.
  header: runtime/program/capture/capture.h

- name: profiler
  doc: A recording of the time and memory that a thread's operators take.
  header: runtime/profiler/profiler.h
