# All ranks must make the same calls in the same order, and pass tensors with the same dtype and number of elements.

- declare: process_group_all_reduce(process_group! self, tensor! tensor, reduce_op op) -> ()
  defaults: op=sum
  doc: Combines the tensors of all ranks element by element with op, and overwrites each rank's tensor with the result.

- declare: process_group_all_reduce_async(process_group! self, tensor! tensor, reduce_op op) -> (work result)
  defaults: op=sum
  doc: >-
    Starts process_group_all_reduce and returns without waiting. Do not use the tensor until work_wait has been called
    on the result.

- declare: process_group_broadcast(process_group! self, tensor! tensor, int root) -> ()
  doc: Overwrites the tensor on every rank with the tensor of the rank root.

- declare: process_group_broadcast_async(process_group! self, tensor! tensor, int root) -> (work result)
  doc: >-
    Starts process_group_broadcast and returns without waiting. Do not use the tensor until work_wait has been called on
    the result.

- declare: process_group_all_gather(process_group! self, tensor! output, tensor input) -> ()
  doc: >-
    Fills output with the elements of every rank's input, in order of rank. output may have any shape that holds that
    many elements.

- declare: process_group_all_gather_async(process_group! self, tensor! output, tensor input) -> (work result)
  doc: >-
    Starts process_group_all_gather and returns without waiting. Do not use either tensor until work_wait has been
    called on the result.

- declare: process_group_reduce_scatter(process_group! self, tensor! output, tensor input, reduce_op op) -> ()
  defaults: op=sum
  doc: >-
    Combines the inputs of all ranks element by element with op, splits the result into one equal part for each rank,
    and writes this rank's part to output.

- declare: >-
    process_group_reduce_scatter_async(process_group! self, tensor! output, tensor input, reduce_op op)
    -> (work result)
  defaults: op=sum
  doc: >-
    Starts process_group_reduce_scatter and returns without waiting. Do not use either tensor until work_wait has been
    called on the result.

- declare: process_group_send(process_group! self, tensor tensor, int peer, int tag) -> ()
  defaults: tag=0
  doc: >-
    Sends the tensor to the rank peer, which must receive it with the same tag. The nccl backend supports only the tag
    0.

- declare: process_group_send_async(process_group! self, tensor tensor, int peer, int tag) -> (work result)
  defaults: tag=0
  doc: >-
    Starts process_group_send and returns without waiting. Do not use the tensor until work_wait has been called on the
    result.

- declare: process_group_receive(process_group! self, tensor! tensor, int peer, int tag) -> ()
  defaults: tag=0
  doc: Fills the tensor with the data that the rank peer sends with the same tag.

- declare: process_group_receive_async(process_group! self, tensor! tensor, int peer, int tag) -> (work result)
  defaults: tag=0
  doc: >-
    Starts process_group_receive and returns without waiting. Do not use the tensor until work_wait has been called on
    the result.

- declare: >-
    process_group_send_receive(process_group! self, tensor_list sends, int_list send_peers, tensor_list! receives,
    int_list receive_peers, int tag) -> ()
  defaults: tag=0
  doc: >-
    Sends each tensor of sends to its rank in send_peers, and fills each tensor of receives from its rank in
    receive_peers, all at once, like batch_isend_irecv. Use it when ranks send to each other, since with nccl separate
    calls would deadlock. Transfers between the same two ranks are matched in order.

- declare: >-
    process_group_send_receive_async(process_group! self, tensor_list sends, int_list send_peers,
    tensor_list! receives, int_list receive_peers, int tag) -> (work result)
  defaults: tag=0
  doc: >-
    Starts process_group_send_receive and returns without waiting. Do not use the tensors until work_wait has been
    called on the result.

- declare: process_group_barrier(process_group! self) -> ()
  doc: Waits until every rank of the group has reached the barrier.

- declare: process_group_barrier_async(process_group! self) -> (work result)
  doc: >-
    Starts process_group_barrier and returns without waiting. Pass the result to work_wait to wait for the other ranks.

- declare: work_wait(work! self) -> ()
  doc: >-
    Waits for an asynchronous operation of a process group. The operation's result is complete only after this call.
    Waiting a second time returns the same outcome immediately.
