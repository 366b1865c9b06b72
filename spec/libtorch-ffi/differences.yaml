# Where a function of libtorch-ffi is not simply our function of the same name.
#
#   names   each is libtorch-ffi's name, followed by " = " and ours if that differs
#   types   libtorch-ffi's Haskell types, by the name or the type of our parameter; `result` stands for the result
#   reason  why it differs

- names:
    - std_tllb = std_tlsb
    - std_tll = std_tls
    - std_mean_tllb = std_mean_tlsb
    - std_mean_tll = std_mean_tls
    - std_mean_tNlb = std_mean_tNsb
    - std_mean_tNl = std_mean_tNs
    - std_out_ttllb = std_out_ttlsb
    - std_out_ttll = std_out_ttls
    - std_tNlb = std_tNsb
    - std_tNl = std_tNs
    - std_out_ttNlb = std_out_ttNsb
    - std_out_ttNl = std_out_ttNs
    - var_tllb = var_tlsb
    - var_tll = var_tls
    - var_out_ttllb = var_out_ttlsb
    - var_out_ttll = var_out_ttls
    - var_tNlb = var_tNsb
    - var_tNl = var_tNs
    - var_out_ttNlb = var_out_ttNsb
    - var_out_ttNl = var_out_ttNs
    - var_mean_tllb = var_mean_tlsb
    - var_mean_tll = var_mean_tls
    - var_mean_tNlb = var_mean_tNsb
    - var_mean_tNl = var_mean_tNs
    - std_mean_out_tttllb = std_mean_out_tttlsb
    - std_mean_out_tttll = std_mean_out_tttls
    - var_mean_out_tttllb = var_mean_out_tttlsb
    - var_mean_out_tttll = var_mean_out_tttls
    - tensor_std_llb = tensor_std_lsb
    - tensor_std_Nlb = tensor_std_Nsb
    - tensor_var_llb = tensor_var_lsb
    - tensor_var_Nlb = tensor_var_Nsb
  types: {correction: Int64}
  reason: The correction was an int in the PyTorch that libtorch-ffi was generated from. It is now a Scalar.

- names: [scaled_dot_product_attention_tttqdbdb = scaled_dot_product_attention_ttttdbdb]
  types: {attn_mask: ForeignPtr OptionalTensor}
  reason: This is the only operator to which libtorch-ffi can pass None.

- names: [tensor_is_alias_of_t = tensor_is_alias_of, tensor_is_same_t = tensor_is_same, tensor_size_l = tensor_size,
    tensor_stride_l = tensor_stride, tensor_ndimension = tensor_dim, tensor_mutable_grad = tensor_grad,
    tensor_toType_s = tensor_to_s]
  reason: These are methods of the C++ class, not operators. Our runtime functions have no type suffix.

- names: [tensor_nbytes, tensor_itemsize = tensor_element_size]
  types: {result: CSize}
  reason: The C++ methods return size_t.

- names: [mps_convolution_transpose_backward_tttllllla, grid_sampler_2d_backward_tttllba,
    grid_sampler_3d_backward_tttllba, matmul_backward_ttta, _sparse_mm_reduce_impl_backward_tttsta,
    mps_convolution_transpose_backward_out_tttttllllla, grid_sampler_2d_backward_out_tttttllba,
    grid_sampler_3d_backward_out_tttttllba, matmul_backward_out_ttttta]
  types: {bool_list: "ForeignPtr (StdArray '(CBool, 2))"}
  reason: The length is part of the type, and the lock does not record it for an operator that LibTorch has dropped.

- names: [_batch_norm_impl_index_backward_ltttttttbdat, convolution_backward_tttllllblla,
    convolution_backward_overrideable_tttlllblla, _convolution_double_backward_ttttttlllblla,
    native_group_norm_backward_tttttlllla, native_layer_norm_backward_ttltttta, linear_backward_ttta,
    mkldnn_linear_backward_ttta, mps_convolution_backward_tttlllla, native_batch_norm_backward_tttttttbda,
    _slow_conv2d_backward_tttllla, convolution_backward_out_ttttttllllblla,
    convolution_backward_overrideable_out_ttttttlllblla, native_group_norm_backward_out_ttttttttlllla,
    native_layer_norm_backward_out_tttttltttta, linear_backward_out_tttttta,
    mkldnn_linear_backward_out_tttttta, mps_convolution_backward_out_ttttttlllla,
    native_batch_norm_backward_out_ttttttttttbda, _slow_conv2d_backward_out_ttttttllla]
  types: {bool_list: "ForeignPtr (StdArray '(CBool, 3))"}
  reason: The length is part of the type, and the lock does not record it for an operator that LibTorch has dropped.

- names: [_cudnn_rnn_backward_tlltttttttllllbdbbltta, miopen_rnn_backward_tlltttttttlllbdbbltta,
    _cudnn_rnn_backward_out_tttltlltttttttllllbdbbltta, miopen_rnn_backward_out_tttltlltttttttlllbdbbltta]
  types: {bool_list: "ForeignPtr (StdArray '(CBool, 4))"}
  reason: The length is part of the type, and the lock does not record it for an operator that LibTorch has dropped.
