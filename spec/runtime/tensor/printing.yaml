- declare: tensor_to_string(tensor self) -> (string text)
  doc: >-
    Returns the text that Python prints for the tensor. If it has more than 1000 elements, only the first 3 and the last
    3 items of each dimension are shown.

- declare: >-
    tensor_format(tensor self, int? precision, int? threshold, int? edge_items, int? line_width, bool? scientific)
    -> (string text)
  defaults: precision=4, threshold=1000, edge_items=3, line_width=80
  doc: >-
    Formats a tensor like tensor_to_string, with the options of torch.set_printoptions applied to this call only. None
    means the default, which for scientific is to use scientific notation only where the values need it.
