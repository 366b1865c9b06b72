- declare: aoti_model_load(string path, string? name, device? device) -> (aoti_model result)
  doc: >-
    Loads a .pt2 package that AOTInductor compiled. It is machine code, so the file must be trusted. The name picks one
    of several models in it, and is "model" by default. The device must be of the type that it was compiled for.

- declare: aoti_model_run(aoti_model self, tensor_list inputs) -> (tensor_list outputs)
  doc: >-
    Runs the model on its inputs, flattened in order. They must have the dtypes, sizes and strides that it was exported
    for, which it checks only with AOTI_RUNTIME_CHECK_INPUTS=1 in the environment.
  partial_effects: true

- declare: aoti_model_metadata(aoti_model self) -> (string_list keys, string_list values)
  doc: What the package says of the model, such as AOTI_DEVICE_KEY, sorted by key.

- declare: aoti_model_call_spec(aoti_model self) -> (string inputs, string outputs)
  doc: How the flat lists stand for the arguments and the result in Python, as the JSON of PyTorch's tree specs.
