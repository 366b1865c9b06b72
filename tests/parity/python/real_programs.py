"""Published models, which are downloaded from Hugging Face, exported, and run at another shape."""

import copy

import torch
import transformers
from binding import capi
from programs import Function, ProgramTestCase
from resnet import pretrained_resnet18
from torch.export import Dim
from torch.testing import assert_close
from torch.utils._pytree import tree_leaves
from values import named

TEXT = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}


def tokens(batch):
    mask = torch.ones(batch, 4 * batch, dtype=torch.int64)
    mask[0, -2:] = 0
    return torch.randint(1000, mask.shape), mask


class RealPrograms(ProgramTestCase):
    def assert_agrees(self, module, make, dynamic):
        for decompose in (False, True):
            with self.subTest(decompose=decompose):
                eager, inputs = copy.deepcopy(module), make(3)
                program = self.load(module, *make(2), dynamic=dynamic, decompose=decompose)
                actual, expected = capi.program_run(program, list(inputs)), tree_leaves(eager(*inputs))
                assert_close(actual, expected, atol=2e-3, rtol=1e-4)
                assert_close(named(capi.program_buffers(program)), dict(eager.named_buffers()))
                for outputs in (actual, expected):
                    outputs[0].sin().mean().backward()
                ours = named(capi.program_params(program))
                self.assertEqual(len(ours), len(list(eager.parameters())))
                theirs = dict(eager.named_parameters(remove_duplicate=False))
                scale = max(p.grad.norm() for p in theirs.values() if p.grad is not None)
                for name, p in ours.items():
                    if theirs[name].grad is not None:
                        self.assertLess((p.grad - theirs[name].grad).norm(), 5e-3 * scale, name)
                if not decompose and not module.training:
                    assert_close(
                        capi.program_run(capi.program_optimize(program, list(make(2))), list(inputs)),
                        expected,
                        atol=2e-3,
                        rtol=1e-3,
                    )

    def assert_text_agrees(self, model, **options):
        module = Function(lambda m, ids, mask: m.model(input_ids=ids, attention_mask=mask, **options), model=model)
        self.assert_agrees(module.eval(), tokens, [TEXT, TEXT])

    def test_resnet18(self):
        for training in (False, True):
            self.assert_agrees(
                pretrained_resnet18().train(training), lambda n: (torch.randn(n, 3, 224, 224),), [{0: Dim.DYNAMIC}]
            )

    def test_minilm(self):
        self.assert_text_agrees(transformers.AutoModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2"))

    # PyTorch 2.11 fails to decompose it with the default attention.
    def test_distilgpt2(self):
        self.assert_text_agrees(
            transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2", attn_implementation="eager"),
            use_cache=False,
        )

    def test_t5_encoder(self):
        self.assert_text_agrees(transformers.T5EncoderModel.from_pretrained("google-t5/t5-small"))

    def test_whisper_encoder(self):
        encoder = transformers.WhisperModel.from_pretrained("openai/whisper-tiny").encoder
        self.assert_agrees(encoder, lambda n: (torch.randn(n, 80, 3000),), [{0: Dim.DYNAMIC}])

    def test_dinov2(self):
        model = transformers.AutoModel.from_pretrained("facebook/dinov2-small")
        self.assert_agrees(model, lambda n: (torch.randn(n, 3, 112, 112),), [{0: Dim.DYNAMIC}])
