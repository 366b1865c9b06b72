- declare: >-
    weights_save(string path, string_list names, tensor_list tensors, string_list metadata_keys,
    string_list metadata_values) -> ()
  defaults: metadata_keys={}, metadata_values={}
  doc: >-
    Writes named tensors and metadata to a safetensors file. The tensors must have the strided layout, and may have any
    strides and be on any device. An existing file at the path stays intact until the new one is complete. Tensors that
    share memory are each written in full.

- declare: weights_save_as(string path, string format, string_list names, tensor_list tensors) -> ()
  doc: >-
    Writes named tensors in the format "safetensors", "npz" or "torch". The last is a dict that torch.load opens with
    weights_only=True. An existing file at the path stays intact until the new one is complete.
