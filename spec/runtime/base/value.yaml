# Values are the arguments and results of TorchScript methods and of operators that are called by name. A value is
# immutable once it has been created.

- declare: value_none() -> (value result)
  doc: >-
    Creates a value that holds Python's None. Values are the immutable arguments and results of script_module_call and
    operator_call.
  constant_time: true

- declare: value_from_bool(bool flag) -> (value result)
  doc: Creates a value that holds a bool.
  constant_time: true

- declare: value_from_int(int number) -> (value result)
  doc: >-
    Creates a value that holds an int. Do not use it for a dtype, a layout or a memory format, because LibTorch's
    numbers for those differ from the CAPI_ constants. Each has its own function, such as value_from_dtype.
  constant_time: true

- declare: value_from_double(double number) -> (value result)
  doc: Creates a value that holds a double, which is Python's float.
  constant_time: true

- declare: value_from_scalar(scalar number) -> (value result)
  doc: Creates a value that holds a number of any kind, including a complex number.
  constant_time: true

- declare: value_from_string(string text) -> (value result)
  doc: Creates a value that holds a copy of a string.

- declare: value_from_tensor(tensor tensor) -> (value result)
  doc: Creates a value that refers to a tensor. The tensor is not copied.
  constant_time: true

- declare: value_from_device(device device) -> (value result)
  doc: Creates a value that holds a device.
  constant_time: true

- declare: value_from_generator(generator generator) -> (value result)
  doc: Creates a value that refers to a random number generator.
  constant_time: true

- declare: value_from_dtype(dtype dtype) -> (value result)
  doc: Creates an int value that holds the linked LibTorch's own number for a dtype.
  constant_time: true

- declare: value_from_layout(layout layout) -> (value result)
  doc: Creates an int value that holds the linked LibTorch's own number for a layout.
  constant_time: true

- declare: value_from_memory_format(memory_format memory_format) -> (value result)
  doc: Creates an int value that holds the linked LibTorch's own number for a memory format.
  constant_time: true

- declare: value_from_list(value_list items) -> (value result)
  doc: >-
    Creates a list value. The list is converted to whichever list type the called method or operator expects, so it may
    be empty. Values can be nested at most 100 levels deep.

- declare: value_from_tuple(value_list items) -> (value result)
  doc: Creates a tuple value. It is also accepted where a named tuple is expected.

- declare: value_from_dict(value_list keys, value_list items) -> (value result)
  doc: >-
    Creates a dict value that maps each key to the item at the same position, and keeps their order. The keys must be
    distinct and all of one kind, which is string, int, bool, double or tensor.

- declare: value_kind(value self) -> (value_kind kind)
  doc: Returns the kind of a value, which tells you the value_to_ function that can read it.
  constant_time: true

- declare: value_to_bool(value self) -> (bool flag)
  doc: >-
    Returns the bool that a value holds. Like every value_to_ function, it fails with CAPI_ERROR_TYPE if the value is of
    another kind.
  constant_time: true

- declare: value_to_int(value self) -> (int number)
  doc: Returns the int that a value holds.
  constant_time: true

- declare: value_to_double(value self) -> (double number)
  doc: Returns the double that a value holds.
  constant_time: true

- declare: value_to_scalar(value self) -> (scalar number)
  doc: Returns the bool, int, double or complex number that a value holds, as a scalar.
  constant_time: true

- declare: value_to_string(value self) -> (string text)
  doc: Returns the string that a value holds. Fails if the string contains a NUL character.

- declare: value_to_tensor(value self) -> (tensor tensor)
  doc: Returns the tensor that a value refers to.
  constant_time: true

- declare: value_to_device(value self) -> (device device)
  doc: Returns the type and index of the device that a value holds.
  constant_time: true

- declare: value_to_dtype(value self) -> (dtype dtype)
  doc: Converts an int value that holds the linked LibTorch's own number for a dtype to that dtype.
  constant_time: true

- declare: value_to_list(value self) -> (value_list items)
  doc: Returns the items of a list value or a tuple value.

- declare: value_to_dict(value self) -> (value_list keys, value_list items)
  doc: Returns the keys of a dict value and the corresponding items, in the dict's order.

- declare: value_other_kind(value self) -> (other_kind kind)
  doc: Returns what a value holds when value_kind reports it as "other".
  constant_time: true

- declare: value_type_name(value self) -> (string name)
  doc: Returns the value's type as TorchScript writes it, such as "List[int]" or "__torch__.Detection".

- declare: value_fields(value self) -> (string_list names, value_list fields)
  doc: >-
    Returns the fields of a TorchScript class object or a named tuple, in order. A member of an enum has the fields
    "name" and "value".
