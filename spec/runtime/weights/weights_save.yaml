- declare: >-
    weights_save(string path, string_list names, tensor_list tensors, string_list metadata_keys,
    string_list metadata_values) -> ()
  doc: >-
    Writes strided tensors, of any strides and device, as a safetensors file. An old file of that name stays whole
    until the new one is. Tensors that share memory are each written in full.
