- declare: program_load(string path, string? name, device? device) -> (program result)
  doc: >-
    Loads a model that torch.export.save wrote onto a device, by default the CPU. If the archive holds several models,
    name chooses one. No Python code in the file is run.

- declare: program_save(program self, string path) -> ()
  doc: >-
    Saves the program with its current weights, for program_load or torch.export.load. An existing file is replaced only
    once the new one is complete.

- declare: program_inspect(string path, string? name) -> (string text)
  doc: >-
    Describes an exported model for people, without loading its weights: its inputs, its outputs, its number of
    parameters and its operators. It also works if this LibTorch lacks some of those operators, and lists them.
