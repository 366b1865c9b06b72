- declare: script_module_load(string path, device? device) -> (script_module result)
  doc: >-
    Loads a TorchScript module that torch.jit.save wrote onto a device, by default the CPU. A module contains code, so
    load only a file that you trust.

- declare: script_module_load_bytes(bytes data, device? device) -> (script_module result)
  doc: >-
    Loads a TorchScript module from memory, as script_module_load does from a file. The memory may be freed after the
    call.

- declare: script_module_save(script_module self, string path) -> ()
  doc: >-
    Saves the module and its extra files, for script_module_load or torch.jit.load. An existing file is replaced only
    once the new one is complete.

- declare: script_module_extra_files(script_module self) -> (string_list names, tensor_list contents)
  doc: >-
    Returns the files that were saved with the module through _extra_files, such as a vocabulary, each as a uint8
    tensor.

- declare: script_module_extra_text(script_module self, string name) -> (string text)
  doc: Returns the contents of one extra file, which must be UTF-8 text.

- declare: script_module_set_extra_file(script_module! self, string name, bytes contents) -> ()
  doc: Adds or replaces an extra file, which script_module_save then writes.
