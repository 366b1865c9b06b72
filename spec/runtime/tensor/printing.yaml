- declare: tensor_to_string(tensor self) -> (string text)
  doc: The tensor as Python prints it. One of more than 1000 elements shows only the first and last 3 of each dimension.

- declare: >-
    tensor_format(tensor self, int? precision, int? threshold, int? edge_items, int? line_width, bool? scientific)
    -> (string text)
  doc: >-
    As tensor_to_string, with the options of Python's set_printoptions for this call alone. The defaults are 4 digits,
    1000 elements, 3 items, 80 characters, and scientific notation where the values call for it.
