"""Subscripts beside Python's own, whose code differs in places from that of LibTorch's C++ API."""

import random

import torch
from binding import TestCase, capi
from torch_capi import Error


def translate(subscript):
    indices, tensors = [], []
    for item in subscript:
        if isinstance(item, torch.Tensor):
            indices.append({"tensor": len(tensors)})
            tensors.append(item)
        else:
            indices.append(item)
    return indices, tensors


def any_item(choose):
    def end():
        return choose.choice([None, choose.randint(-5, 5)])

    return choose.choice(
        [
            choose.randint(-4, 3),
            slice(end(), end(), choose.randint(1, 3)),
            slice(None, None, 1),
            choose.choice([None, ..., True, False]),
            torch.rand([3] * choose.randrange(3)) < 0.6,
            torch.randint(-3, 3, [2] * choose.randrange(3)),
        ]
    )


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (Error, IndexError, RuntimeError):
        return None


class Indexing(TestCase):
    def test_random_subscripts(self):
        choose = random.Random(0)
        reads = 0
        for _ in range(3000):
            tensor = torch.rand([3] * choose.randrange(5))
            subscript = tuple(any_item(choose) for _ in range(choose.randrange(5)))
            ours = translate(subscript)
            where = f"{tensor.shape}[{subscript}]"
            expected = outcome(tensor.__getitem__, subscript)
            actual = outcome(capi.tensor_getitem, tensor, *ours)
            self.assertEqual(actual is None, expected is None, where)
            if expected is None:
                continue
            reads += 1
            self.assertTrue(torch.equal(actual, expected), where)
            for value, assign in ((expected + 1, capi.tensor_setitem), (-1.5, capi.tensor_setitem_scalar)):
                written, reference = tensor.clone(), tensor.clone()
                reference[subscript] = value
                assign(written, *ours, value)
                self.assertTrue(torch.equal(written, reference), where)
        self.assertGreater(reads, 1000)
