- declare: script_module_graph(script_module self, string method) -> (script_graph result)
  doc: Returns the graph of a method, such as "forward" or "encoder.forward". Its first input is the module.

- declare: script_graph_trace(tensor_function function, tensor_list inputs) -> (script_graph result)
  doc: Calls the function once with these inputs, and returns the graph of the operators that it called.
  calls_host: true

- declare: script_graph_block(script_graph self, int block) -> (int_list inputs, int_list outputs, int_list nodes)
  doc: >-
    Returns the numbers of a block's input values, its output values and its nodes, in order. Block 0 is the whole
    graph.

- declare: >-
    script_graph_node(script_graph self, int node) -> (string kind, int_list inputs, int_list outputs, int_list blocks)
  doc: >-
    Returns a node's kind, such as "aten::add", and the numbers of its input values, its output values and its blocks.
    Only control flow, such as "prim::If", has blocks.

- declare: script_graph_value(script_graph self, int value) -> (string name, string type_name)
  doc: Returns the name and the type of a value.

- declare: script_graph_to_string(script_graph self) -> (string text)
  doc: Returns the graph as text, as Python prints it.

- declare: script_graph_to_onnx_string(script_graph self) -> (string text)
  doc: Returns the graph in the notation of LibTorch's ONNX printer. Its operators are not converted to those of ONNX.
