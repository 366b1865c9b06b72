# These structs never grow. A new setting is a new function.

- name: capi_scalar
  doc: A number that keeps its kind and all its bits. Fields that its kind does not use are ignored, and 0 in results.
  fields:
    - {name: kind, type: int32_t, enum: scalar_kind, doc: A CAPI_SCALAR_ value.}
    - {name: integer, type: int64_t, doc: "An int; the bits of a uint; a bool as 0 or 1."}
    - {name: real, type: double, doc: "A double, or the real part of a complex."}
    - {name: imag, type: double, doc: The imaginary part of a complex.}

- name: capi_device
  doc: Where a tensor lives.
  fields:
    - {name: type, type: int32_t, enum: device_type, doc: "A CAPI_DEVICE_ value, or 0 for unset."}
    - {name: index, type: int32_t, doc: "Which device of that type, or -1 for the current one."}

- name: capi_options
  doc: How to make a tensor. A field that is 0 takes the operator's default, and NULL stands for all zero.
  fields:
    - {name: dtype, type: int32_t, enum: dtype, doc: A CAPI_DTYPE_ value.}
    - {name: layout, type: int32_t, enum: layout, doc: A CAPI_LAYOUT_ value.}
    - {name: device, type: capi_device, doc: Where to make it.}
    - {name: requires_grad, type: bool, doc: Whether autograd records what is done with it.}
    - {name: pin_memory, type: bool, doc: Whether its host memory is page-locked.}

- name: capi_stream
  doc: A queue of work on a device.
  fields:
    - {name: device, type: capi_device, doc: The device that runs the work.}
    - {name: id, type: int64_t, doc: LibTorch's number for the stream; 0 is the default stream.}

- name: capi_index
  doc: One item between Python's square brackets. Fields that its kind does not use are ignored.
  fields:
    - {name: kind, type: int32_t, enum: index_kind, doc: A CAPI_INDEX_ value.}
    - {name: start, type: int64_t, doc: "An int; a slice's start, 0 if open; a bool; a tensor's place in its list."}
    - {name: stop, type: int64_t, doc: "A slice's stop, INT64_MAX if open."}
    - {name: step, type: int64_t, doc: "A slice's step, at least 1."}
