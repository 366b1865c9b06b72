"""The other side of rank.c's beside_python."""

import datetime

import torch
import torch.distributed as dist

dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=120))
rank = dist.get_rank()
torch.set_default_dtype(torch.float64)

total = torch.tensor([10.0, 20.0])
dist.all_reduce(total)
assert total.tolist() == [11, 22]

parts = [torch.zeros(1), torch.zeros(1)]
dist.all_gather(parts, torch.tensor([5.0 + rank]))
assert torch.cat(parts).tolist() == [5, 6]

dist.broadcast(torch.tensor([-1.0, -2.0]), rank)
dist.recv(parts[0], 1 - rank, tag=3)
assert parts[0].item() == 8

dist.barrier()
dist.destroy_process_group()
