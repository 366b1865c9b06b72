- declare: weights_load(string path, device? device) -> (string_list names, tensor_list tensors)
  doc: >-
    Loads every tensor of a safetensors file, of an index of shards or of what torch.save wrote, to a device, by
    default the CPU. The content tells the format. No code from the file runs, and the tensors own their memory.

- declare: weights_file_open(string path) -> (weights_file result)
  doc: >-
    Reads only what a file of weights_load's formats says of its tensors. The file, or each shard, stays open until the
    result is released.

- declare: weights_file_names(weights_file self) -> (string_list names)
  doc: The names of the tensors, in the file's order.

- declare: weights_file_describe(weights_file self, string name) -> (dtype dtype, int_list sizes)
  doc: The dtype and the sizes of one tensor, which is not read.

- declare: weights_file_load(weights_file self, string name, device? device) -> (tensor result)
  doc: Loads one tensor to a device, by default the CPU, and reads no other. It shares its memory with no other either.

- declare: weights_file_metadata(weights_file self) -> (string_list keys, string_list values)
  doc: The metadata of a safetensors file, or of all its shards, sorted by key.
