# Each optimizer_new_ function takes the arguments of the corresponding class in torch.optim, in the same order and with
# the same defaults.

- declare: >-
    optimizer_new_sgd(tensor_list params, double lr, double momentum, double dampening, double weight_decay,
    bool nesterov) -> (optimizer result)
  defaults: lr=1e-3, momentum=0, dampening=0, weight_decay=0, nesterov=false
  doc: Creates an optimizer like torch.optim.SGD, with params as parameter group 0.

- declare: >-
    optimizer_new_adam(tensor_list params, double lr, double beta1, double beta2, double eps, double weight_decay,
    bool amsgrad) -> (optimizer result)
  defaults: lr=1e-3, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0, amsgrad=false
  doc: Creates an optimizer like torch.optim.Adam, with params as parameter group 0.

- declare: >-
    optimizer_new_adamw(tensor_list params, double lr, double beta1, double beta2, double eps, double weight_decay,
    bool amsgrad) -> (optimizer result)
  defaults: lr=1e-3, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=1e-2, amsgrad=false
  doc: Creates an optimizer like torch.optim.AdamW, with params as parameter group 0.

- declare: >-
    optimizer_new_rmsprop(tensor_list params, double lr, double alpha, double eps, double weight_decay,
    double momentum, bool centered) -> (optimizer result)
  defaults: lr=1e-2, alpha=0.99, eps=1e-8, weight_decay=0, momentum=0, centered=false
  doc: Creates an optimizer like torch.optim.RMSprop, with params as parameter group 0.

- declare: >-
    optimizer_new_adagrad(tensor_list params, double lr, double lr_decay, double weight_decay,
    double initial_accumulator_value, double eps) -> (optimizer result)
  defaults: lr=1e-2, lr_decay=0, weight_decay=0, initial_accumulator_value=0, eps=1e-10
  doc: Creates an optimizer like torch.optim.Adagrad, with params as parameter group 0.

- declare: >-
    optimizer_new_lbfgs(tensor_list params, double lr, int max_iter, int? max_eval, double tolerance_grad,
    double tolerance_change, int history_size, bool strong_wolfe) -> (optimizer result)
  defaults: lr=1, max_iter=20, tolerance_grad=1e-7, tolerance_change=1e-9, history_size=100, strong_wolfe=false
  doc: >-
    Creates an optimizer like torch.optim.LBFGS, which has one parameter group and needs optimizer_step_closure.
    strong_wolfe turns on the line search. If max_eval is None, it is max_iter * 5 / 4.

- declare: optimizer_add_group(optimizer! self, tensor_list params) -> (int group)
  doc: Adds a parameter group with the optimizer's default options, and returns the index of the new group.

- declare: optimizer_group_count(optimizer self) -> (int count)
  doc: Returns the number of parameter groups.
  constant_time: true

- declare: optimizer_params(optimizer self, int? group) -> (tensor_list params)
  doc: Returns the parameters of one group. If no group is given, returns those of all groups, in order.

- declare: optimizer_set_lr(optimizer! self, int? group, double lr) -> ()
  doc: >-
    Sets the learning rate of one parameter group. If no group is given, sets it for all groups, including those that
    are added later.
  constant_time: true

- declare: optimizer_lr(optimizer self, int group) -> (double lr)
  defaults: group=0
  doc: Returns the learning rate of a parameter group.
  constant_time: true

- declare: optimizer_set_option(optimizer! self, int? group, string name, double value) -> ()
  doc: >-
    Sets an option of one parameter group. If no group is given, sets it for all groups, including those that are added
    later. The name is "maximize", or that of a numeric or boolean argument of the function that created the optimizer,
    such as "weight_decay". Pass 0 or 1 for a boolean option.

- declare: optimizer_option(optimizer self, int group, string name) -> (double value)
  doc: Returns an option of a parameter group. The names are those that optimizer_set_option accepts.
  constant_time: true

- declare: optimizer_zero_grad(optimizer! self, bool set_to_none) -> ()
  defaults: set_to_none=true
  doc: >-
    Resets the gradient of every parameter. The gradient is removed if set_to_none is true, and otherwise filled with
    zeros.

- declare: optimizer_step(optimizer! self) -> ()
  doc: Updates, in place, every parameter that has a gradient. Only SGD and Adagrad accept sparse gradients.

- declare: optimizer_step_closure(optimizer! self, loss_closure closure) -> (tensor loss)
  doc: >-
    Takes a step, like step(closure) in Python, and returns the first loss. The closure must clear the gradients, compute
    the loss, run the backward pass and return the loss. L-BFGS calls it many times, and the other optimizers once. If it
    fails, the parameters and the optimizer's state are as they were before the step.
  calls_host: true
