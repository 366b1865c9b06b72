# Never add a field to these structs, because their layout is part of the ABI. Add a function for a new setting.

- name: capi_scalar
  doc: >-
    Holds an integer, a double, a bool or a complex number without losing its kind or any precision. Fields that the
    kind does not use are ignored in an argument, and are 0 in a result.
  fields:
    - {name: kind, type: int32_t, enum: scalar_kind, doc: Holds a CAPI_SCALAR_ constant.}
    - {name: integer, type: int64_t, doc: "Holds an int, the bits of a uint, or a bool as 0 or 1."}
    - {name: real, type: double, doc: "Holds a double, or the real part of a complex number."}
    - {name: imag, type: double, doc: Holds the imaginary part of a complex number.}

- name: capi_device
  doc: Identifies a device, such as the CPU or one GPU, by its type and index.
  fields:
    - {name: type, type: int32_t, enum: device_type, doc: "Holds a CAPI_DEVICE_ constant, or 0 if unset."}
    - {name: index, type: int32_t, doc: Selects a device of that type. Use -1 for the current one.}

- name: capi_options
  doc: >-
    Describes a tensor to be created, like LibTorch's TensorOptions. A field that is 0 takes the operator's default.
    Passing NULL is the same as passing a struct that is all zero.
  fields:
    - {name: dtype, type: int32_t, enum: dtype, doc: Holds a CAPI_DTYPE_ constant.}
    - {name: layout, type: int32_t, enum: layout, doc: Holds a CAPI_LAYOUT_ constant.}
    - {name: device, type: capi_device, doc: Selects the device on which the tensor is created.}
    - {name: requires_grad, type: bool, doc: Makes autograd record the operations on the tensor.}
    - {name: pin_memory, type: bool, doc: Allocates the tensor in pinned (page-locked) CPU memory.}

- name: capi_stream
  doc: Identifies a stream, which is an ordered queue of work on a device.
  fields:
    - {name: device, type: capi_device, doc: Identifies the device that runs the work.}
    - {name: id, type: int64_t, doc: Holds LibTorch's id of the stream. The default stream is 0.}

- name: capi_index
  doc: >-
    Describes one item of a Python subscript, such as the 0 or the 1:5 of x[0, 1:5]. Fields that the kind does not use
    are ignored.
  fields:
    - {name: kind, type: int32_t, enum: index_kind, doc: Holds a CAPI_INDEX_ constant.}
    - {name: start, type: int64_t,
       doc: "Holds an int, a bool, a slice's start (0 if omitted), or a tensor's position in the tensor list."}
    - {name: stop, type: int64_t, doc: Holds a slice's stop (INT64_MAX if omitted).}
    - {name: step, type: int64_t, doc: "Holds a slice's step, which must be at least 1."}
