"""A captured program does what the host's code does, here and in Python."""

import threading

import torch
from binding import capi, library
from programs import ProgramTestCase
from torch import nn
from torch.testing import assert_close
from values import named


def captured(function, *inputs):
    """PyTorch's own calls go through the same dispatcher, so they can stand for a host's."""
    capture = capi.capture_begin(list(inputs))
    return capi.capture_end(capture, list(function(*inputs)))


class Capture(ProgramTestCase):
    def assert_replays(self, function, make):
        program, path = captured(function, *make()), str(self.folder / "captured.pt2")
        capi.program_save(program, path)
        again, in_python = capi.program_load(path, None, None), torch.export.load(path).module()
        fast = capi.program_optimize(program, make())
        for each in (program, program, again, fast, fast, None):
            theirs = make()
            ours = [x.clone() for x in theirs]
            actual = capi.program_run(each, ours) if each else torch.utils._pytree.tree_leaves(in_python(*ours))
            assert_close([actual, ours], [list(function(*theirs)), theirs], atol=1e-5, rtol=1e-5)
        return program

    def test_a_network_keeps_the_hosts_parameters(self):
        module = nn.Sequential(
            nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.ReLU(True), nn.Flatten(), nn.Linear(12, 2)
        ).eval()
        program = self.assert_replays(lambda x: [module(x)], lambda: [torch.randn(2, 2, 4, 4)])
        self.assertEqual(
            [p.data_ptr() for p in capi.program_params(program)[1]], [p.data_ptr() for p in module.parameters()]
        )
        capi.program_run(program, [x := torch.randn(2, 2, 4, 4)])[0].sum().backward()
        assert_close(module[0].weight.grad, torch.autograd.grad(module(x).sum(), module[0].weight)[0])
        cause = r"'input_0' float32\[3, 2, 4, 4\], but the program needs float32\[2, 2, 4, 4\]"
        self.assert_fails("invalid_argument", cause, capi.program_run, program, [torch.randn(3, 2, 4, 4)])

    def test_views_writes_and_several_results(self):
        def function(x, y):
            total = torch.zeros(2, 4)
            row, column = total[0], total[:, 1]
            row.copy_(x[1])
            column += 2
            y.t()[0].mul_(3)
            values, places = x.sort(1, True)
            left, right = values.split(2, 1)
            joined = torch.cat([right, left], 1).clamp(min=-torch.inf).to(torch.float64)
            return total, places, joined, x[:, places[0]], torch.nn.functional.gelu(y, approximate="tanh"), y * 2

        self.assert_replays(function, lambda: [torch.randn(3, 4), torch.randn(2, 2)])

    def test_data_from_the_host_is_a_constant(self):
        def function(x):
            return [capi.tensor_from_data(bytes([1, 2, 3]), [3], {"dtype": "uint8"}).float().add_(x)]

        self.assert_replays(function, lambda: [torch.randn(3)])

    def test_an_outside_tensor_that_is_written_is_a_buffer_and_random_numbers_are_new(self):
        calls = torch.zeros(())
        program = captured(lambda x: [x + calls.add_(1), torch.rand(9), torch.empty(9).normal_()], torch.ones(()))
        first, second = (capi.program_run(program, [torch.ones(())]) for _ in range(2))
        self.assertEqual(
            [first[0].item(), second[0].item(), named(capi.program_buffers(program))["buffer_0"].item()], [3, 4, 3]
        )
        self.assertFalse(first[1].equal(second[1]) or first[2].equal(second[2]))

    def test_what_would_be_baked_in_is_refused(self):
        x, weight = torch.randn(3), torch.tensor(2.0, requires_grad=True)
        capture = capi.capture_begin([x])
        y, filled = (x * weight).sum(), torch.zeros(())
        filled += x[0]
        for tensor in (x[0], y, filled, torch.rand(())):
            for read in (
                capi.tensor_item,
                capi.tensor_data_ptr,
                capi.tensor_to_string,
                lambda t: capi.tensor_copy_to(t, bytearray(4)),
            ):
                self.assert_fails("unsupported", "depends on the capture's inputs", read, tensor)
        self.assert_fails("unsupported", "aten::equal depends", capi.equal_tt, x, x)
        self.assert_fails("unsupported", "backward pass", capi.tensor_backward, y, None, None, False)
        self.assert_fails("unsupported", "Another capture", capi.capture_begin, [x])
        self.assertEqual(capi.tensor_item(weight * 2), 4)
        program = capi.capture_end(capture, [y])
        self.assertEqual(capi.program_run(program, [torch.ones(3)])[0].item(), 6)
        self.assert_fails("invalid_argument", "has ended already", capi.capture_end, capture, [y])

    def test_a_size_that_depends_on_the_data_is_checked_in_each_run(self):
        program = captured(lambda x: [(kept := x[x > 0]).sum() / len(kept)], torch.tensor([1.0, -1, 2]))
        self.assertEqual(capi.program_run(program, [torch.tensor([-1.0, 3, 5])])[0].item(), 4)
        self.assert_fails("runtime", "sizes mismatch", capi.program_run, program, [torch.ones(3)])

        program = captured(lambda x, cut: x.tensor_split(cut)[:1], torch.ones(5), torch.tensor([2]))
        self.assert_fails(
            "runtime", "sizes mismatch", capi.program_run, program, [torch.ones(5), torch.tensor([4])]
        )

    def test_a_counter_that_was_read_cannot_be_advanced(self):
        x, step = torch.ones(()), torch.zeros(())
        capture = capi.capture_begin([x])
        capi.tensor_item(step)
        self.assert_fails("unsupported", "the old value", capi.tensor_add__t, step, x)
        self.assert_fails("unsupported", "Saving", capi.weights_save, str(self.folder / "x"), ["x"], [x], [], [])
        self.assert_fails("unsupported", "Saving", capi.archive_save_tensors, str(self.folder / "x"), [x])
        capi.capture_end(capture, [])

    def test_a_view_of_a_written_weight_stays_one_in_the_file(self):
        x, counts, path = torch.zeros(2), torch.zeros(4), str(self.folder / "captured.pt2")
        front = counts[:2]
        capi.program_save(captured(lambda x: [counts.add_(1) * 0, x + front], x), path)
        again, in_python = capi.program_load(path, None, None), torch.export.load(path).module()
        for count in (2.0, 3.0):
            assert_close([capi.program_run(again, [x])[1], in_python(x)[1]], [x + count] * 2)

    def test_weights_that_python_would_misread_are_not_saved(self):
        floats, path = torch.ones(2), str(self.folder / "captured.pt2")
        for weights, cause in (
            ([floats, floats.view(torch.int32)], "as different dtypes"),
            ([torch.zeros(11, dtype=torch.uint8)[:8].view(torch.float32)], "no whole number"),
            ([torch.ones([1] * 65)], "64 dimensions"),
        ):
            program = captured(lambda x, weights=weights: [x] + [w.clone() for w in weights], torch.zeros(2))
            self.assert_fails("invalid_argument", cause, capi.program_save, program, path)

    def test_a_copy_of_an_input_with_gaps_stays_a_copy(self):
        program = captured(lambda x: [x.contiguous().add_(1) + x], torch.zeros(4)[::2])
        assert_close([capi.program_run(program, [x := torch.zeros(2)])[0], x], [torch.ones(2), torch.zeros(2)])

    def test_it_belongs_to_one_thread_and_ends_when_released(self):
        x, seen = torch.ones(()), []
        capture = capi.capture_begin([x])
        with library.mode("no_grad"):
            y = x + 1

        def elsewhere():
            seen.append(x.sin().item())
            seen.append(self.assert_fails("invalid_argument", "another thread", capi.capture_end, capture, [y]))

        thread = threading.Thread(target=elsewhere)
        thread.start()
        thread.join()
        self.assertEqual(
            (len(seen), capi.program_operators(capi.capture_end(capture, [y]))[0]), (2, ["aten::add.Tensor"])
        )
        capi.capture_begin([x])
        self.assertEqual(x.item(), 1)
