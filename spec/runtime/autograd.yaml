- declare: tensor_grad(tensor self) -> (tensor grad)
  doc: The gradient that backward has gathered for this tensor, or NULL if there is none.

- declare: tensor_backward(tensor self, tensor? gradient, bool? retain_graph, bool create_graph) -> ()
  doc: >-
    Adds the gradient of this tensor to each leaf that it was computed from. Without a gradient the tensor must
    have one element. Without retain_graph, the graph is kept only if create_graph is set.
  calls_host: true
