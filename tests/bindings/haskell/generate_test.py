"""hs-bindings-example/generate, beside transformers. It downloads distilgpt2 and SmolLM2-135M."""

import json
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import tokenizers
import torch
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, LlamaConfig, LlamaForCausalLM
from transformers.utils import logging

ROOT = Path(__file__).resolve().parents[3]
END = "<|endoftext|>"
CONTEXT = 48

PROMPTS = [
    "The capital of France is",
    "Once upon a time, in a village by the sea, there",
    "def fibonacci(n):\n    if n <",
    "I don't think they'll pay $1,234.56 for",
    "Привет, мир! Grüße aus Köln, 日本語のテキスト",
]

HARD_TEXTS = [
    "I'm sure they've said we'd go; it's DON'T, 'll, ''s, '?'re and rock'n'roll 's",
    "  two leading,   three inside, \ttab \n\n\nlines\r\nand trailing   ",
    "a\x85\x85b \u2028\u2028c \xa0\xa0d\u3000 e \x1c\x1cf \u200b g\n\n\x85h\n\n\u2029i\n\n\x1cj\x01\x7f\xad",
    "3.14159 1234567890123 ½Ⅷ ٣٤ x²'s 2nd",
    "e\u0301's naïve हिन्दी ไทย 👩‍👩‍👧 🇩🇪 𝔘 \U0010ffff",
    "a" * 301 + " " + "=" * 97 + " abababababab",
    "<|endoftext| <|endof|> |endoftext|>",
    "",
    " ",
    "".join(random.Random(0).choices([*" \n\t'stdmlrev.-09é語", "  ", "the", "ing"], k=1500)),
]


def setUpModule():
    global PROGRAM, HUB, TOKENIZER
    torch.set_num_threads(1)
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    command = [ROOT / "scripts/cabal", os.environ["CAPI_BUILD"], "list-bin", "generate"]
    PROGRAM = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1]
    files = ["config.json", "model.safetensors", "tokenizer.json", "vocab.json", "merges.txt"]
    HUB = Path(snapshot_download("distilbert/distilgpt2", allow_patterns=files))
    TOKENIZER = AutoTokenizer.from_pretrained(HUB)


def run(*arguments, stdin=b""):
    # In this locale, Haskell's own choice of encoding would be ASCII. Beside other tests, more threads only spin.
    environment = os.environ | {"LC_ALL": "C", "OMP_NUM_THREADS": "1"}
    return subprocess.run([PROGRAM, *arguments], input=stdin, capture_output=True, env=environment)


def greedy(model, prompt, count):
    tokens = torch.tensor([TOKENIZER.encode(prompt)])
    return model.generate(tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=count)[0].tolist()


def small_model(**settings):
    torch.manual_seed(0)
    model = GPT2LMHeadModel(
        GPT2Config(**{"n_positions": CONTEXT, "n_embd": 24, "n_head": 3, "n_layer": 2} | settings)
    )
    # As initialized, it has no biases, hardly attends, and repeats one token: most mistakes would not show.
    for parameter in model.parameters():
        parameter.data += torch.randn_like(parameter) * (0.5 if parameter.dim() == 2 else 0.1)
    model.transformer.wpe.weight.data *= 10
    return model.eval()


class TestCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(suffix=" modèle"))
        self.addCleanup(shutil.rmtree, self.folder)

    def save(self, model, **options):
        model.save_pretrained(self.folder, **options)
        shutil.copy(HUB / "tokenizer.json", self.folder)
        return model

    def use_vocabulary_and_merges(self):
        (self.folder / "tokenizer.json").unlink()
        for name in ("vocab.json", "merges.txt"):
            shutil.copy(HUB / name, self.folder)

    def output(self, *arguments, stdin=b""):
        result = run("--model", self.folder, *arguments, stdin=stdin)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode()

    def ids(self, count, *arguments, stdin=b""):
        return [int(word) for word in self.output("--ids", "--tokens", str(count), *arguments, stdin=stdin).split()]


class DistilGPT2(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.model = GPT2LMHeadModel.from_pretrained(HUB)

    def setUp(self):
        self.folder = HUB

    def test_greedy_tokens_are_those_of_transformers(self):
        for prompt in PROMPTS:
            with self.subTest(prompt):
                self.assertEqual(self.ids(30, prompt), greedy(self.model, prompt, 30))

    def test_text_comes_out_whole_though_tokens_split_its_characters(self):
        prompt = "日本語のテキスト、日本語のテキスト、"
        expected = greedy(self.model, prompt, 12)
        self.assertIn("\ufffd", [TOKENIZER.decode([token]) for token in expected[-12:]])
        self.assertEqual(
            self.output("--tokens=12", stdin=f"{prompt}\n".encode()), TOKENIZER.decode(expected) + "\n"
        )


class SmolLM2(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.hub = Path(snapshot_download("HuggingFaceTB/SmolLM2-135M", allow_patterns=["*.json", "*.safetensors"]))
        cls.model = LlamaForCausalLM.from_pretrained(cls.hub, dtype=torch.float32)
        cls.tokenizer = tokenizers.Tokenizer.from_file(str(cls.hub / "tokenizer.json"))

    def setUp(self):
        self.folder = self.hub

    def generated(self, prompt, count, **settings):
        tokens = torch.tensor([self.tokenizer.encode(prompt).ids])
        torch.manual_seed(7)
        return self.model.generate(
            tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=count, **settings
        )[0].tolist()

    def test_greedy_tokens_are_those_of_transformers(self):
        for prompt in PROMPTS:
            with self.subTest(prompt):
                self.assertEqual(self.ids(20, prompt), self.generated(prompt, 20))

    def test_with_the_same_seed_sampled_tokens_are_too(self):
        for settings in ({"temperature": 0.8}, {"top_k": 5}, {"temperature": 1.5, "top_k": 100, "top_p": 0.7}):
            flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
            expected = self.generated(PROMPTS[1], 12, do_sample=True, **{"top_k": 0} | settings)
            self.assertEqual(self.ids(12, "--seed=7", *flags, PROMPTS[1]), expected)

    def test_its_tokenizer_splits_off_digits_and_lacks_some_bytes(self):
        text = END.join([*HARD_TEXTS, "a  123 \x04b"])
        self.assertEqual(self.ids(0, "--", text), self.tokenizer.encode(text).ids)


class UsersFolder(TestCase):
    def assert_agrees(self, model):
        expected = greedy(model, PROMPTS[0], 30)
        self.assertGreater(len(set(expected[-30:])), 5)
        self.assertEqual(self.ids(30, PROMPTS[0]), expected)

    def test_shards_with_other_settings(self):
        settings = {"n_inner": 40, "activation_function": "relu", "layer_norm_epsilon": 0.1}
        model = small_model(tie_word_embeddings=False, scale_attn_by_inverse_layer_idx=True, **settings)
        self.assert_agrees(self.save(model, max_shard_size="1MB"))
        self.assertTrue((self.folder / "model.safetensors.index.json").exists())

    def test_a_llama_with_other_settings(self):
        sizes = {"hidden_size": 24, "intermediate_size": 40, "num_hidden_layers": 2, "num_attention_heads": 4}
        settings = {
            "num_key_value_heads": 2,
            "head_dim": 8,
            "attention_bias": True,
            "mlp_bias": True,
            "rope_theta": 50.0,
        }
        torch.manual_seed(0)
        model = LlamaForCausalLM(LlamaConfig(vocab_size=50257, **sizes, **settings)).eval()
        for parameter in model.parameters():
            parameter.data += torch.randn_like(parameter) * 0.5
        self.assert_agrees(self.save(model))

    def test_a_pickle_in_half_precision_with_no_prefix(self):
        model = self.save(small_model(scale_attn_weights=False)).half()
        (self.folder / "model.safetensors").unlink()
        torch.save(model.transformer.state_dict(), self.folder / "pytorch_model.bin")
        self.assert_agrees(model.float())

    def test_unread_settings_may_hold_what_strict_json_forbids(self):
        model = self.save(small_model())
        config = self.folder / "config.json"
        odd = {"limits": [float("nan"), float("inf"), -float("inf")], "path": os.fsdecode(b"caf\xe9/\xff")}
        text = json.dumps(json.loads(config.read_text()) | odd | {"note": "LATIN"})
        config.write_bytes(b"\xef\xbb\xbf" + text.encode().replace(b"LATIN", b"caf\xe9") + b"\r\n")
        self.assert_agrees(model)

    def test_it_stops_at_the_end_of_the_context(self):
        model = self.save(small_model())
        result = run("--model", self.folder, "--ids", "--tokens", str(2**64), "Hello")
        self.assertEqual([int(word) for word in result.stdout.split()], greedy(model, "Hello", CONTEXT - 1))
        self.assertIn(b"context of 48 tokens", result.stderr)
        self.assertEqual(result.returncode, 0)

    def test_it_stops_at_an_end_token_and_leaves_it_out_of_the_text(self):
        model = small_model()
        model.generation_config.eos_token_id = [0, greedy(model, "Hello", 4)[-1]]
        expected = greedy(self.save(model), "Hello", 30)
        self.assertEqual(len(expected), 5)
        self.assertEqual(self.ids(30, "Hello"), expected)
        self.assertEqual(self.output("Hello"), TOKENIZER.decode(expected[:-1]) + "\n")


class Tokenizer(TestCase):
    def setUp(self):
        super().setUp()
        self.save(small_model(n_positions=4096, vocab_size=50260))

    def assert_agrees(self, tokenizer, texts=HARD_TEXTS):
        # The special token parts the texts, so that one run serves for all.
        text = END.join(texts)
        self.assertEqual(self.ids(0, "--", text), tokenizer.encode(text))

    def test_the_hubs_tokenizer_json(self):
        self.assert_agrees(TOKENIZER)

    def test_a_vocabulary_and_merges_as_windows_saves_them(self):
        self.use_vocabulary_and_merges()
        merges = self.folder / "merges.txt"
        merges.write_bytes(b"\xef\xbb\xbf" + merges.read_bytes().replace(b"\n", b"\r\n"))
        (self.folder / "vocab.json").write_text(json.dumps(TOKENIZER.get_vocab() | {"😀": 50257}, indent=1))
        (self.folder / "added_tokens.json").write_text(json.dumps({"😀": 50257}))
        self.assert_agrees(AutoTokenizer.from_pretrained(HUB, extra_special_tokens=["😀"]), [*HARD_TEXTS, "a 😀"])

    def test_a_saved_tokenizer_with_added_tokens_and_a_prefix_space(self):
        tokenizer = AutoTokenizer.from_pretrained(HUB, add_prefix_space=True)
        tokenizer.add_tokens(["<sép>", "<sép> too"])
        tokenizer.save_pretrained(self.folder)
        self.assert_agrees(tokenizer, [*HARD_TEXTS, "one<sép>two <sép> too<sép> three"])

    def test_standard_input_loses_only_what_an_editor_added(self):
        self.assertEqual(self.ids(0, stdin="\ufeffé\r\nb \r\n\r\n".encode()), TOKENIZER.encode("é\nb \n"))


class Mistakes(TestCase):
    def setUp(self):
        super().setUp()
        self.save(small_model())

    def assert_fails(self, result, status, message):
        self.assertIn(message, result.stderr.decode())
        self.assertEqual((result.returncode, result.stdout), (status, b""))

    def assert_refused(self, name, change, message):
        """`change` gives the file's new bytes, or None to remove it."""
        path = self.folder / name
        original = path.read_bytes()
        with self.subTest(message):
            changed = change(original)
            path.unlink() if changed is None else path.write_bytes(changed)
            self.assert_fails(run("--model", self.folder, "Hello"), 1, message)
        path.write_bytes(original)

    def test_flags(self):
        for arguments, message in [
            (["--model", self.folder, "--sample", "a"], "--sample"),
            (["--model", self.folder, "--tokens", "-1", "a"], "--tokens needs a whole number, not '-1'"),
            (["--model", self.folder, "a", "b"], "more than one prompt"),
            (["--model", self.folder, "--top-p", "1.5", "a"], "--top-p needs a number from 0 to 1, not '1.5'"),
            (["a"], "--model is missing"),
        ]:
            with self.subTest(message):
                self.assert_fails(run(*arguments), 2, message)
        self.assertIn("--tokens", self.output("--help"))

    def test_prompts(self):
        for prompt, message in [
            (b"\n", "empty"),
            (b"caf\xe9", "not valid UTF-8"),
            (b" a" * CONTEXT, "has 48 tokens"),
        ]:
            with self.subTest(message):
                self.assert_fails(run("--model", self.folder, stdin=prompt), 1, message)

    def test_settings(self):
        for name, settings, message in [
            ("config.json", {"model_type": "bert"}, 'model_type is "bert"'),
            ("config.json", {"activation_function": "mish"}, 'activation_function is "mish"'),
            ("config.json", {"n_head": 0}, "n_head is 0"),
            ("config.json", {"n_head": 5}, "not a multiple of n_head"),
            ("config.json", {"n_embd": 48}, "wte.weight has the sizes [50257,24]"),
            ("config.json", {"tie_word_embeddings": False}, "lacks the tensor lm_head.weight"),
            ("config.json", {"vocab_size": 100}, "vocab_size is 100"),
            ("tokenizer.json", {"normalizer": {"type": "NFC"}}, 'normalizer.type is "NFC"'),
        ]:
            self.assert_refused(name, lambda old, new=settings: json.dumps(json.loads(old) | new).encode(), message)

    def test_missing_and_damaged_files(self):
        def half(old):
            return old[: old.rfind(b"\n", 0, len(old) // 2) + 1] or old[: len(old) // 2]

        self.assert_fails(run("--model", self.folder / "nowhere", "a"), 1, "modèle/nowhere is not a folder")
        self.assert_refused("config.json", lambda _: None, "config.json is missing")
        self.assert_refused("config.json", lambda _: b'{\n"a": 1\n"b": 2}', "see line 3")
        self.assert_refused("config.json", lambda _: b'{"a": [' + b"NaN," * 101 + b"0]}", "more than 100 values")
        self.assert_refused("model.safetensors", lambda _: None, "neither model.safetensors")
        self.assert_refused("model.safetensors", half, "modèle/model.safetensors")
        self.assert_refused("tokenizer.json", lambda _: None, "neither tokenizer.json")
        self.assert_refused("tokenizer.json", half, "tokenizer.json is not valid JSON: it ends too soon")
        self.use_vocabulary_and_merges()
        self.assert_refused("merges.txt", half, "the merges are incomplete")
        self.assert_refused("merges.txt", lambda old: old + b"a b c\n", "merge 50001 is not a pair")
