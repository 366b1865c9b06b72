# Each member lists its number, its name and, if the enum mirrors one of LibTorch's, the LibTorch enumerator. The
# numbers are torch-capi's own and never change. No member is 0, because 0 means None or unset.

- name: dtype
  doc: Identifies the type of a tensor's elements.
  prefix: CAPI_DTYPE_
  libtorch: c10::ScalarType
  members:
    - 1 uint8 Byte
    - 2 int8 Char
    - 3 int16 Short
    - 4 int32 Int
    - 5 int64 Long
    - 6 float16 Half
    - 7 float32 Float
    - 8 float64 Double
    - 9 complex32 ComplexHalf
    - 10 complex64 ComplexFloat
    - 11 complex128 ComplexDouble
    - 12 bool Bool
    - 13 qint8 QInt8
    - 14 quint8 QUInt8
    - 15 qint32 QInt32
    - 16 bfloat16 BFloat16
    - 17 quint4x2 QUInt4x2
    - 18 quint2x4 QUInt2x4
    - 19 bits1x8 Bits1x8
    - 20 bits2x4 Bits2x4
    - 21 bits4x2 Bits4x2
    - 22 bits8 Bits8
    - 23 bits16 Bits16
    - 24 float8_e5m2 Float8_e5m2
    - 25 float8_e4m3fn Float8_e4m3fn
    - 26 float8_e5m2fnuz Float8_e5m2fnuz
    - 27 float8_e4m3fnuz Float8_e4m3fnuz
    - 28 uint16 UInt16
    - 29 uint32 UInt32
    - 30 uint64 UInt64
    - 31 uint1 UInt1
    - 32 uint2 UInt2
    - 33 uint3 UInt3
    - 34 uint4 UInt4
    - 35 uint5 UInt5
    - 36 uint6 UInt6
    - 37 uint7 UInt7
    - 38 int1 Int1
    - 39 int2 Int2
    - 40 int3 Int3
    - 41 int4 Int4
    - 42 int5 Int5
    - 43 int6 Int6
    - 44 int7 Int7
    - 45 float8_e8m0fnu Float8_e8m0fnu
    - 46 float4_e2m1fn_x2 Float4_e2m1fn_x2
    - 47 bcomplex32 BComplex32
    - 48 float8_e5m3fnu Float8_e5m3fnu

- name: layout
  doc: Identifies how a tensor's elements are stored, such as strided (dense) or in one of the sparse formats.
  prefix: CAPI_LAYOUT_
  libtorch: c10::Layout
  members:
    - 1 strided Strided
    - 2 sparse_coo Sparse
    - 3 sparse_csr SparseCsr
    - 4 _mkldnn Mkldnn
    - 5 sparse_csc SparseCsc
    - 6 sparse_bsr SparseBsr
    - 7 sparse_bsc SparseBsc
    - 8 jagged Jagged

- name: memory_format
  doc: Identifies the order in which the dimensions of a strided tensor are laid out in memory.
  prefix: CAPI_MEMORY_FORMAT_
  libtorch: c10::MemoryFormat
  members:
    - 1 contiguous_format Contiguous
    - 2 preserve_format Preserve
    - 3 channels_last ChannelsLast
    - 4 channels_last_3d ChannelsLast3d

- name: qscheme
  doc: Identifies how a quantized tensor maps its integers to real numbers.
  prefix: CAPI_QSCHEME_
  libtorch: c10::QScheme
  members:
    - 1 per_tensor_affine PER_TENSOR_AFFINE
    - 2 per_channel_affine PER_CHANNEL_AFFINE
    - 3 per_tensor_symmetric PER_TENSOR_SYMMETRIC
    - 4 per_channel_symmetric PER_CHANNEL_SYMMETRIC
    - 5 per_channel_affine_float_qparams PER_CHANNEL_AFFINE_FLOAT_QPARAMS

- name: device_type
  doc: Identifies a type of device. It is used in the type field of capi_device.
  prefix: CAPI_DEVICE_
  libtorch: c10::DeviceType
  members:
    - 1 cpu CPU
    - 2 cuda CUDA
    - 3 meta Meta
    - 4 mps MPS
    - 5 xpu XPU
    - 6 hip HIP
    - 7 xla XLA
    - 8 hpu HPU
    - 9 mtia MTIA
    - 10 maia MAIA
    - 11 ipu IPU
    - 12 ve VE
    - 13 lazy Lazy
    - 14 vulkan Vulkan
    - 15 metal Metal
    - 16 fpga FPGA
    - 17 privateuse1 PrivateUse1

- name: scalar_kind
  doc: Identifies the kind of number that a capi_scalar holds. It is used in the kind field.
  prefix: CAPI_SCALAR_
  members:
    - 1 int
    - 2 uint
    - 3 double
    - 4 bool
    - 5 complex

- name: index_kind
  doc: Identifies the kind of index that a capi_index holds. It is used in the kind field.
  prefix: CAPI_INDEX_
  members:
    - 1 int
    - 2 slice
    - 3 ellipsis
    - 4 new_axis
    - 5 bool
    - 6 tensor

- name: value_kind
  doc: >-
    Identifies what a value holds, as returned by the function value_kind. For the kind "other", such as a
    TorchScript object, value_other_kind says more.
  prefix: CAPI_VALUE_
  members:
    - 1 none
    - 2 bool
    - 3 int
    - 4 double
    - 5 string
    - 6 tensor
    - 7 list
    - 8 tuple
    - 9 dict
    - 10 complex
    - 11 device
    - 12 other

- name: other_kind
  doc: Identifies what a value of the kind "other" holds, as returned by the function value_other_kind.
  prefix: CAPI_OTHER_
  members:
    - 1 unknown
    - 2 object
    - 3 enum
    - 4 generator
    - 5 storage
    - 6 stream
    - 7 future
    - 8 capsule
    - 9 blob

- name: reduce_op
  doc: Selects how a process group combines the values of its ranks.
  prefix: CAPI_REDUCE_
  members:
    - 1 sum
    - 2 product
    - 3 min
    - 4 max
    - 5 average

- name: error_kind
  doc: >-
    Identifies the cause of an error, as returned by capi_error_kind. Later releases may add kinds, so treat one that
    you do not know as CAPI_ERROR_RUNTIME.
  prefix: CAPI_ERROR_
  members:
    - 1 invalid_argument
    - 2 invalid_handle
    - 3 out_of_memory
    - 4 unsupported
    - 5 io
    - 6 callback
    - 7 index
    - 8 value
    - 9 type
    - 10 not_implemented
    - 11 linalg
    - 12 runtime
    - 13 distributed
