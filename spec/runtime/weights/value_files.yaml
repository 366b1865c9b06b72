- declare: value_save(value self, string path) -> ()
  doc: >-
    Saves numbers, strings and tensors, in any nesting of lists, tuples and dicts, as torch.save does. torch.load reads
    the file with weights_only=True. So does torch::pickle_load in C++, unless a tensor is sparse or has one of the
    newer dtypes, such as uint16 and the 8-bit floats. An existing file is replaced only once the new one is complete.

- declare: value_load(string path, device? device) -> (value result)
  doc: >-
    Loads what torch.save, torch::pickle_save or value_save wrote, with its nesting. Tensors are loaded onto a device,
    by default the CPU. No code from the file is run, so an object of any other class is an error.
