- declare: storage_new(int nbytes, device? device) -> (storage result)
  doc: >-
    Creates a storage, which is a block of memory, of nbytes uninitialized bytes on a device, by default the CPU. A
    tensor that is set to use the storage may grow it.

- declare: tensor_storage(tensor self) -> (storage result)
  doc: Returns the storage of a strided tensor, which is the block of memory that holds its elements.
  constant_time: true

- declare: storage_nbytes(storage self) -> (int nbytes)
  doc: Returns the size of the storage in bytes.
  constant_time: true

- declare: storage_device(storage self) -> (device device)
  doc: Returns the device that holds the storage.
  constant_time: true

- declare: storage_data_ptr(storage self) -> (pointer data)
  doc: >-
    Returns the address of the storage's memory on the storage's own device. The address is valid until the storage
    grows, is lazily cloned or is freed. A storage that is a lazy (copy-on-write) clone gets its own copy of the data
    first.
