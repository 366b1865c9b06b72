"""Settings and facts about LibTorch, as PyTorch in the same process sees them."""

import torch
from binding import TestCase, capi
from torch_capi import Error


class Settings(TestCase):
    def test_denormals_are_flushed_on_every_thread_of_a_kernel(self):
        self.addCleanup(capi.denormals_set_flush, False)
        tiny = torch.full((1_000_000,), 1e-20)
        for flush in (True, False):
            capi.denormals_set_flush(flush)
            self.assertEqual(capi.denormals_flush(), flush)
            self.assertEqual(capi.mul_tt(tiny, tiny).view(torch.int32).count_nonzero(), 0 if flush else len(tiny))

    def test_the_quantized_engine(self):
        self.addCleanup(capi.quantized_set_engine, capi.quantized_engine())
        self.assertEqual(capi.quantized_engines(), torch.backends.quantized.supported_engines)
        for engine in capi.quantized_engines():
            capi.quantized_set_engine(engine)
            self.assertEqual((capi.quantized_engine(), torch.backends.quantized.engine), (engine, engine))
        self.assertRaisesRegex(Error, "the engines are .*qnnpack", capi.quantized_set_engine, "fast")

    def test_the_backends(self):
        built = {
            "cuda": torch.backends.cuda.is_built(),
            "mps": torch.backends.mps.is_built(),
            "lapack": torch._C.has_lapack,
        }
        built |= {
            name: getattr(torch.backends, name).is_available() for name in ("cudnn", "mkl", "mkldnn", "openmp")
        }
        self.assertEqual({name: name in capi.libtorch_backends() for name in built}, built)

    def test_a_clone_of_a_generator_repeats_its_numbers(self):
        original = capi.generator_new(None)
        capi.generator_set_seed(original, 5)
        capi.rand_lG([3], original)
        clone, theirs = capi.generator_clone(original), torch.Generator().manual_seed(5)
        expected = torch.rand(6, generator=theirs)[3:].tolist()
        self.assertEqual([capi.rand_lG([3], each).tolist() for each in (clone, original)], [expected, expected])
