# The files of torch::save and torch::load in LibTorch's C++ API, which Hasktorch also uses. Loading one runs no code.

- declare: archive_save_tensors(string path, tensor_list tensors) -> ()
  doc: >-
    Saves tensors as torch::save does a std::vector of them in C++. An existing file is replaced only once the new one
    is complete.

- declare: archive_load_tensors(string path, device? device) -> (tensor_list tensors)
  doc: >-
    Loads the tensors that torch::save wrote in C++ onto a device, by default the CPU. Each requires grad if it did when
    it was saved.

- declare: optimizer_save_archive(optimizer self, string path) -> ()
  doc: Saves an optimizer's options and state as torch::save does in C++, for torch::load.

- declare: optimizer_load_archive(optimizer! self, string path) -> ()
  doc: >-
    Restores the options and state that torch::save wrote in C++. The optimizer must have the same algorithm, and groups
    of parameters with the same sizes. If the call fails, the optimizer is unchanged.
