- declare: weights_load(string path, device? device) -> (string_list names, tensor_list tensors)
  doc: >-
    Loads all the tensors of a file onto a device, by default the CPU. The file is a safetensors file, the index of a
    sharded checkpoint, a file written by torch.save, or NumPy's .npy or .npz, and its format is detected from its content. No code from the
    file is ever run. The tensors own their memory, so they do not depend on the file afterwards.

- declare: weights_load_unverified(string path, device? device) -> (string_list names, tensor_list tensors)
  doc: >-
    The same as weights_load, but ignores the checksums of a file that torch.save wrote, as PyTorch does. Use it for a
    checkpoint that was edited in place, whose checksums are out of date.

- declare: weights_load_mapped(string path) -> (string_list names, tensor_list tensors)
  doc: >-
    The same as weights_load for the CPU, but the tensors share the file's pages, which are read only when they are used.
    Writing to a tensor never changes the file. The file must not be changed in place or truncated while the tensors live,
    but may be replaced or deleted. Checksums are not verified. Data that is compressed, big-endian or not aligned is
    copied instead.

- declare: weights_load_converted(string path, dtype dtype, device? device) -> (string_list names, tensor_list tensors)
  doc: >-
    The same as weights_load, but converts the floating-point tensors to another floating-point dtype. They are converted
    one at a time, so the model is never in memory in both dtypes. Other tensors keep theirs.

- declare: weights_file_open(string path) -> (weights_file result)
  doc: >-
    Opens a file in any format that weights_load accepts, and reads only the description of its tensors, so that they
    can be loaded one at a time. The file stays open until the result is released. So do its shards, as long as the
    process uses less than half of its limit of open files; the rest are opened again for each read.

- declare: weights_file_open_unverified(string path) -> (weights_file result)
  doc: The same as weights_file_open, but ignores checksums as weights_load_unverified does.

- declare: weights_file_names(weights_file self) -> (string_list names)
  doc: Returns the names of the tensors, in the order in which the file lists them.

- declare: weights_file_describe(weights_file self, string name) -> (dtype dtype, int_list sizes)
  doc: Returns the dtype and the sizes of one tensor without reading its data.

- declare: weights_file_load(weights_file self, string name, device? device) -> (tensor result)
  doc: >-
    Loads one tensor onto a device, by default the CPU, without reading the others. The result does not share memory
    with any other tensor.

- declare: weights_file_metadata(weights_file self) -> (string_list keys, string_list values)
  doc: Returns the metadata of a safetensors file, or of all the shards of a sharded checkpoint, sorted by key.
