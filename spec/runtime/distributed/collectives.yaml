# All ranks must make the same calls in the same order, with tensors of the same dtype and number of elements.

- declare: process_group_all_reduce(process_group! self, tensor! tensor, reduce_op op) -> ()
  doc: Replaces the tensor, on each rank, with the reduction of those of all ranks.

- declare: process_group_all_reduce_async(process_group! self, tensor! tensor, reduce_op op) -> (work result)
  doc: Starts process_group_all_reduce. Leave its tensors alone until work_wait.

- declare: process_group_broadcast(process_group! self, tensor! tensor, int root) -> ()
  doc: Replaces the tensor, on each rank, with that of the root.

- declare: process_group_broadcast_async(process_group! self, tensor! tensor, int root) -> (work result)
  doc: Starts process_group_broadcast. Leave its tensors alone until work_wait.

- declare: process_group_all_gather(process_group! self, tensor! output, tensor input) -> ()
  doc: Fills the output, of any shape, with the elements of the inputs of all ranks in turn.

- declare: process_group_all_gather_async(process_group! self, tensor! output, tensor input) -> (work result)
  doc: Starts process_group_all_gather. Leave its tensors alone until work_wait.

- declare: process_group_reduce_scatter(process_group! self, tensor! output, tensor input, reduce_op op) -> ()
  doc: Reduces the inputs of all ranks, cuts the result into equal parts, and gives each rank's output its own.

- declare: >-
    process_group_reduce_scatter_async(process_group! self, tensor! output, tensor input, reduce_op op)
    -> (work result)
  doc: Starts process_group_reduce_scatter. Leave its tensors alone until work_wait.

- declare: process_group_send(process_group! self, tensor tensor, int peer, int tag) -> ()
  doc: Sends the tensor to a peer that receives with the same tag. nccl has only the tag 0.

- declare: process_group_send_async(process_group! self, tensor tensor, int peer, int tag) -> (work result)
  doc: Starts process_group_send. Leave its tensors alone until work_wait.

- declare: process_group_receive(process_group! self, tensor! tensor, int peer, int tag) -> ()
  doc: Fills the tensor with what a peer sends with the same tag.

- declare: process_group_receive_async(process_group! self, tensor! tensor, int peer, int tag) -> (work result)
  doc: Starts process_group_receive. Leave its tensors alone until work_wait.

- declare: process_group_barrier(process_group! self) -> ()
  doc: Waits until all ranks have called it.

- declare: process_group_barrier_async(process_group! self) -> (work result)
  doc: Starts process_group_barrier. work_wait waits for it.

- declare: work_wait(work! self) -> ()
  doc: Waits for the operation, and completes its result. A second wait gives the same outcome at once.
