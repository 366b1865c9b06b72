# A value is what a model or an operator that is called by name takes and gives. Nothing changes one once it is made.

- declare: value_none() -> (value result)
  doc: Makes Python's None.
  constant_time: true

- declare: value_from_bool(bool flag) -> (value result)
  doc: Makes a bool.
  constant_time: true

- declare: value_from_int(int number) -> (value result)
  doc: Makes an int. For a dtype and its like use their own functions, since LibTorch numbers them otherwise than we do.
  constant_time: true

- declare: value_from_double(double number) -> (value result)
  doc: Makes Python's float.
  constant_time: true

- declare: value_from_scalar(scalar number) -> (value result)
  doc: Makes a number of any kind, such as a complex one.
  constant_time: true

- declare: value_from_string(string text) -> (value result)
  doc: Makes a string.

- declare: value_from_tensor(tensor tensor) -> (value result)
  doc: Makes a value that refers to the tensor.
  constant_time: true

- declare: value_from_device(device device) -> (value result)
  doc: Makes a device.
  constant_time: true

- declare: value_from_generator(generator generator) -> (value result)
  doc: Makes a value that refers to the generator.
  constant_time: true

- declare: value_from_dtype(dtype dtype) -> (value result)
  doc: Makes the int that stands for a dtype in this LibTorch.
  constant_time: true

- declare: value_from_layout(layout layout) -> (value result)
  doc: Makes the int that stands for a layout in this LibTorch.
  constant_time: true

- declare: value_from_memory_format(memory_format memory_format) -> (value result)
  doc: Makes the int that stands for a memory format in this LibTorch.
  constant_time: true

- declare: value_from_list(value_list items) -> (value result)
  doc: Makes a list. It takes the type that each callee asks for, so it may be empty. Values nest at most 100 deep.

- declare: value_from_tuple(value_list items) -> (value result)
  doc: Makes a tuple, which also serves where a named tuple is asked for.

- declare: value_from_dict(value_list keys, value_list items) -> (value result)
  doc: Makes a dict, which keeps its order. The keys differ, and are all strings, ints, bools, doubles or tensors.

- declare: value_kind(value self) -> (value_kind kind)
  doc: Which of the value_to_ functions takes it apart.
  constant_time: true

- declare: value_to_bool(value self) -> (bool flag)
  doc: A bool's truth. Like each value_to_ function, it gives a type error for another kind.
  constant_time: true

- declare: value_to_int(value self) -> (int number)
  doc: An int's number.
  constant_time: true

- declare: value_to_double(value self) -> (double number)
  doc: A double's number.
  constant_time: true

- declare: value_to_scalar(value self) -> (scalar number)
  doc: The number of a bool, an int, a double or a complex.
  constant_time: true

- declare: value_to_string(value self) -> (string text)
  doc: A string's text. One that has a NUL in it is an error.

- declare: value_to_tensor(value self) -> (tensor tensor)
  doc: The tensor that the value refers to.
  constant_time: true

- declare: value_to_device(value self) -> (device device)
  doc: A device's type and index.
  constant_time: true

- declare: value_to_dtype(value self) -> (dtype dtype)
  doc: The dtype that an int stands for in this LibTorch.
  constant_time: true

- declare: value_to_list(value self) -> (value_list items)
  doc: The items of a list or a tuple.

- declare: value_to_dict(value self) -> (value_list keys, value_list items)
  doc: The keys of a dict and their items, in order.
