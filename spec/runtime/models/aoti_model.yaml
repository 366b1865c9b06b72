- declare: aoti_model_load(string path, string? name, device? device) -> (aoti_model result)
  doc: >-
    Loads a .pt2 package that AOTInductor compiled. The package contains machine code, so load only a file that you
    trust. name selects one of the models in the package, by default "model". The device must be of the type that the
    model was compiled for.

- declare: aoti_model_run(aoti_model self, tensor_list inputs) -> (tensor_list outputs)
  doc: >-
    Runs the model on its inputs, given in order as a flat list, and returns its outputs. An input with another dtype,
    type of device or shape than the model was exported for is refused. One with other strides is copied first.
  partial_effects: true

- declare: aoti_model_metadata(aoti_model self) -> (string_list keys, string_list values)
  doc: Returns the metadata that the package holds for the model, such as AOTI_DEVICE_KEY, sorted by key.

- declare: aoti_model_call_spec(aoti_model self) -> (string inputs, string outputs)
  doc: >-
    Returns two PyTorch tree specs as JSON. They describe how the flat lists of inputs and outputs correspond to the
    model's nested arguments and result in Python.
