"""The library beside PyTorch in one process, on a GPU. It needs no package but torch."""

import copy
import os
import shutil
import tempfile
import unittest
from pathlib import Path

import torch
from binding import TestCase, callback, capi, library, new_capsule
from capsules import FRESH, take
from torch import nn
from torch_capi import Error
from values import method, named

REHEARSAL = os.environ.get("CAPI_TEST_REHEARSAL")
DEVICE = "cpu" if REHEARSAL == "cpu" else "cuda:0"
needs_gpu = unittest.skipIf(REHEARSAL == "cpu", "it needs a GPU")


def network():
    layers = nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 36, 16), nn.GELU()
    return nn.Sequential(*layers, nn.LayerNorm(16), nn.Linear(16, 4)).eval()


def images(count=2):
    return torch.randn(count, 3, 8, 8).to(DEVICE)


class Case(TestCase):
    def setUp(self):
        super().setUp()
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        torch.backends.cudnn.allow_tf32 = False
        torch.backends.cudnn.enabled = REHEARSAL != "stand-in"  # which has no cuDNN

    def assert_computed(self, actual, expected, tolerance=1e-4):
        """The stand-in runs no kernels, so there only what is known without them is compared."""
        self.assertEqual(*[(x.shape, x.dtype, x.device) for x in (actual, expected)])
        if REHEARSAL != "stand-in":
            torch.testing.assert_close(actual, expected, rtol=tolerance, atol=tolerance)

    def assert_copied(self, actual, expected):
        self.assertEqual(str(actual.device), DEVICE)
        torch.testing.assert_close(actual.cpu(), expected.cpu(), rtol=0, atol=0)


class Weights(Case):
    def test_a_checkpoint_from_a_gpu_loads_onto_it_and_onto_the_cpu(self):
        state = network().to(DEVICE).state_dict()
        torch.save(state, path := self.folder / "model.pt")
        for name, tensor in named(capi.weights_load(str(path), DEVICE)).items():
            self.assert_copied(tensor, state.pop(name))
        self.assertEqual(state, {})
        self.assertEqual({t.device.type for t in capi.weights_load(str(path), None)[1]}, {"cpu"})

    def test_tensors_are_saved_from_a_gpu(self):
        tensors = [torch.randn(3, 5).to(dtype).to(DEVICE) for dtype in (torch.float32, torch.bfloat16)]
        capi.weights_save(path := str(self.folder / "w.safetensors"), ["a", "b"], tensors, [], [])
        for actual, expected in zip(capi.weights_load(path, DEVICE)[1], tensors, strict=True):
            self.assert_copied(actual, expected)

    def test_a_torchscript_model_is_loaded_onto_a_gpu(self):
        model, x = network(), images()
        torch.jit.trace(model, x.cpu()).save(path := str(self.folder / "model.pt"))
        self.assert_computed(method(capi.script_module_load(path, DEVICE), "forward", x), model.to(DEVICE)(x))


class Programs(Case):
    def load(self, model):
        example = (torch.randn(2, 3, 8, 8).to(next(model.parameters()).device),)
        exported = torch.export.export(model, example, dynamic_shapes=({0: torch.export.Dim.AUTO},))
        torch.export.save(exported, path := self.folder / "model.pt2")
        return capi.program_load(str(path), None, DEVICE)

    def test_one_exported_on_the_cpu_gives_outputs_and_gradients_on_a_gpu(self):
        model, x = network(), images(3)
        program = self.load(model)
        (actual,), expected = capi.program_run(program, [x]), model.to(DEVICE)(x)
        self.assert_computed(actual, expected)
        for output in (actual, expected):
            output.square().sum().backward()
        for name, param in named(capi.program_params(program)).items():
            self.assert_computed(param.grad, model.get_parameter(name).grad, 1e-3)

    def test_one_exported_on_a_gpu_is_saved_for_python(self):
        model, x = network().to(DEVICE), images()
        capi.program_save(self.load(model), path := str(self.folder / "again.pt2"))
        self.assert_computed(torch.export.load(path).module()(x), model(x))

    def test_an_optimized_one_takes_new_inputs_and_other_sizes(self):
        model = network()
        fast = capi.program_optimize(self.load(model), [images()])
        self.assertEqual("capi::replay" in capi.program_to_string(fast), DEVICE != "cpu")
        inputs = [images(), images(), images(5), images()]
        outputs = [capi.program_run(fast, [x])[0] for x in inputs]
        with torch.no_grad():
            for x, output in zip(inputs, outputs, strict=True):
                self.assert_computed(output, model.to(DEVICE)(x))


class Training(Case):
    def test_autocast_and_the_scaler_take_pythons_steps(self):
        kind = torch.device(DEVICE).type
        theirs = nn.Sequential(nn.Linear(8, 16), nn.Tanh(), nn.Linear(16, 1)).to(DEVICE)
        ours, x = copy.deepcopy(theirs), torch.randn(32, 8).to(DEVICE)
        their_sgd, their_scaler = (
            torch.optim.SGD(theirs.parameters(), 0.05, 0.9),
            torch.amp.GradScaler(kind, 2.0**20),
        )
        sgd = capi.optimizer_new_sgd(list(ours.parameters()), 0.05, 0.9, 0, 0, False)
        scaler = capi.grad_scaler_new(2.0**20, 2, 0.5, 2000)
        for _ in range(20):  # the first few overflow
            with torch.autocast(kind, torch.float16):
                loss = nn.functional.mse_loss(theirs(x), x[:, :1])
            their_sgd.zero_grad()
            their_scaler.scale(loss).backward()
            their_scaler.step(their_sgd)
            their_scaler.update()
            with library.mode("autocast", kind, "float16", True, False):
                loss = nn.functional.mse_loss(ours(x), x[:, :1])
            capi.optimizer_zero_grad(sgd, True)
            capi.tensor_backward(capi.grad_scaler_scale(scaler, loss), None, None, False)
            capi.grad_scaler_step(scaler, sgd)
            capi.grad_scaler_update(scaler, None)
        scales = capi.grad_scaler_current_scale(scaler), their_scaler.get_scale()
        self.assert_computed(*map(torch.tensor, scales), 0)
        for actual, expected in zip(ours.parameters(), theirs.parameters(), strict=True):
            self.assert_computed(actual, expected, 1e-2)

    def test_a_seed_gives_pythons_numbers(self):
        expected = torch.rand(5, device=DEVICE)
        capi.manual_seed(0)
        self.assert_computed(capi.rand_lo([5], {"device": DEVICE}), expected, 0)


class Tools(Case):
    def test_a_checkpoint_draws_the_same_numbers_again(self):
        x, grads = torch.ones(1000).to(DEVICE).requires_grad_(), []

        def noisy(x):
            return nn.functional.dropout(x.sin()).exp()

        for run in (noisy, lambda x: capi.autograd_checkpoint(callback(noisy), [x], True)[0]):
            torch.manual_seed(1)
            grads += torch.autograd.grad(run(x).sum(), x)
        self.assert_computed(*grads, 0)

    def test_the_profiler_gives_an_operator_the_time_of_its_kernels(self):
        x = torch.ones(512, 512).to(DEVICE)
        profiler = capi.profiler_begin(False, True)
        x.mm(x)
        capi.profiler_end(profiler)
        names, _, columns, values = capi.profiler_summary(profiler, False)
        row = dict(zip(columns, values[names.index("aten::mm") * len(columns) :], strict=False))
        self.assertGreaterEqual(row["cpu_bytes" if DEVICE == "cpu" else "device_bytes"], x.nbytes)
        self.assertEqual(row["device_ns"] > 0, not REHEARSAL)


class Exchange(Case):
    @needs_gpu
    def test_pytorch_takes_a_tensor_through_dlpack_on_its_own_stream(self):
        large = torch.ones(2048, 2048, device=DEVICE)
        for _ in range(20):
            large = large @ large / 2048

        class Producer:
            def __dlpack_device__(self):
                return large.__dlpack_device__()

            def __dlpack__(self, stream=None, **_):
                with torch.cuda.stream(torch.cuda.default_stream()):
                    pointer = capi.tensor_to_dlpack_for_stream(large, stream)
                return new_capsule(pointer, FRESH, None)

        with torch.cuda.stream(torch.cuda.Stream()):
            taken = torch.from_dlpack(Producer())
            self.assertEqual(taken.data_ptr(), large.data_ptr())
            self.assert_computed(taken.cpu(), torch.ones(2048, 2048))

    @needs_gpu
    def test_a_tensor_is_taken_from_pytorch_through_dlpack(self):
        source = torch.arange(6.0).to(DEVICE)
        with library.mode("stream", capi.stream_new(DEVICE, False)):
            number = capi.dlpack_stream(DEVICE)
            self.assertEqual(number, torch.cuda.current_stream().cuda_stream)
            with torch.cuda.stream(torch.cuda.default_stream()):
                pointer = take(source, stream=number)
            taken = capi.tensor_from_dlpack(pointer)
            self.assertEqual(taken.data_ptr(), source.data_ptr())
            self.assert_copied(taken, torch.arange(6.0))

    @needs_gpu
    def test_memory_is_counted_as_pytorch_counts_it_and_can_run_out(self):
        torch.cuda.init()
        held = capi.empty_lo([1 << 20], {"device": DEVICE})
        self.assertEqual(capi.memory_live_bytes(DEVICE), torch.cuda.memory_allocated())
        self.assertEqual(named(capi.cuda_memory_stats(0)), dict(torch.cuda.memory_stats()))
        with self.assertRaisesRegex(Error, "^out_of_memory"):
            capi.tensor_repeat_l(held, [1 << 20])


if __name__ == "__main__":
    unittest.main()
