# Hasktorch decides the names in the package libtorch-ffi.
- ignore: {name: Use camelCase, within: [Torch.Internal.**]}
