# The arguments of each optimizer_new_ are those of its class in torch.optim, in the same order.

- declare: >-
    optimizer_new_sgd(tensor_list params, double lr, double momentum, double dampening, double weight_decay,
    bool nesterov) -> (optimizer result)
  doc: Makes torch.optim.SGD, with the parameters as group 0. Python's defaults are 1e-3, 0, 0, 0 and false.

- declare: >-
    optimizer_new_adam(tensor_list params, double lr, double beta1, double beta2, double eps, double weight_decay,
    bool amsgrad) -> (optimizer result)
  doc: Makes torch.optim.Adam, with the parameters as group 0. Python's defaults are 1e-3, 0.9, 0.999, 1e-8, 0 and false.

- declare: >-
    optimizer_new_adamw(tensor_list params, double lr, double beta1, double beta2, double eps, double weight_decay,
    bool amsgrad) -> (optimizer result)
  doc: >-
    Makes torch.optim.AdamW, with the parameters as group 0. Python's defaults are 1e-3, 0.9, 0.999, 1e-8, 1e-2 and
    false.

- declare: >-
    optimizer_new_rmsprop(tensor_list params, double lr, double alpha, double eps, double weight_decay,
    double momentum, bool centered) -> (optimizer result)
  doc: Makes torch.optim.RMSprop, with the parameters as group 0. Python's defaults are 1e-2, 0.99, 1e-8, 0, 0 and false.

- declare: >-
    optimizer_new_adagrad(tensor_list params, double lr, double lr_decay, double weight_decay,
    double initial_accumulator_value, double eps) -> (optimizer result)
  doc: Makes torch.optim.Adagrad, with the parameters as group 0. Python's defaults are 1e-2, 0, 0, 0 and 1e-10.

- declare: optimizer_add_group(optimizer! self, tensor_list params) -> (int group)
  doc: Adds a group of parameters, with the optimizer's default options, and gives its number.

- declare: optimizer_group_count(optimizer self) -> (int count)
  doc: How many groups of parameters there are.
  constant_time: true

- declare: optimizer_params(optimizer self, int? group) -> (tensor_list params)
  doc: The parameters of one group, or of all in turn.

- declare: optimizer_set_lr(optimizer! self, int? group, double lr) -> ()
  doc: Sets the learning rate of one group; or of all, and of those added later.
  constant_time: true

- declare: optimizer_lr(optimizer self, int group) -> (double lr)
  doc: The learning rate of a group.
  constant_time: true

- declare: optimizer_set_option(optimizer! self, int? group, string name, double value) -> ()
  doc: >-
    Sets an option of one group; or of all, and of those added later. The options are the numbers and flags that the
    optimizer was made with, under the same names, and "maximize". A flag is 0 or 1.

- declare: optimizer_option(optimizer self, int group, string name) -> (double value)
  doc: An option of a group.
  constant_time: true

- declare: optimizer_zero_grad(optimizer! self, bool set_to_none) -> ()
  doc: Clears the gradient of each parameter; or without set_to_none, fills it with zeros.

- declare: optimizer_step(optimizer! self) -> ()
  doc: Updates each parameter that has a gradient, in place. Only SGD and Adagrad take sparse gradients.
