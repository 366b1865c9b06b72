- declare: storage_new(int nbytes, device? device) -> (storage result)
  doc: Makes a block of uninitialized memory on a device, by default the CPU. A tensor set to it may grow it.

- declare: tensor_storage(tensor self) -> (storage result)
  doc: The block of memory that a strided tensor is a view of.
  constant_time: true

- declare: storage_nbytes(storage self) -> (int nbytes)
  doc: The size of the block.
  constant_time: true

- declare: storage_device(storage self) -> (device device)
  doc: The device that holds the block.
  constant_time: true

- declare: storage_data_ptr(storage self) -> (pointer data)
  doc: >-
    The address of the block on its own device. It is valid until the storage grows, is lazily cloned or is gone;
    a lazy clone is given its own copy first.
