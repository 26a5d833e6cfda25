import shutil
from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM

from credence.compress.conversation import Conversation
from credence.compress.summariser import Summariser
from credence.errors import CredenceError
from credence.llm import local


@pytest.mark.parametrize("kind", ["llama", "phi"])
def test_batched_generation_matches_transformers(tiny_models, kind, monkeypatch):
    exact = replace(local.detect_hardware(), dtype=torch.float32)
    monkeypatch.setattr(local, "detect_hardware", lambda: exact)
    ours, stock = local.LocalModel(str(tiny_models[kind])), AutoModelForCausalLM.from_pretrained(tiny_models[kind])
    prompts, caps = [list(range(5, 5 + length)) for length in (3, 300, 40, 17)], [20, 4, 9, 14]
    for prompt, cap, generation in zip(prompts, caps, ours.generate(prompts, caps), strict=True):
        expected = stock.generate(torch.tensor([prompt]), max_new_tokens=cap, do_sample=False)[0, len(prompt) :]
        assert generation.text == ours.tokenizer.decode(expected, skip_special_tokens=True).strip()


def test_text_past_the_context_is_refused_not_cut(pipeline):
    long = Conversation(id="long", messages=[{"role": "user", "content": "word " * 3000}])
    with pytest.raises(CredenceError, match="long: too long for this model"):
        Summariser.load(pipeline[0] / "adapters/sft").summarise([long])


def test_a_damaged_adapter_is_named(tmp_path, pipeline):
    with pytest.raises(CredenceError, match="not an adapter folder"):
        Summariser.load(tmp_path)
    copy = shutil.copytree(pipeline[0] / "adapters/sft", tmp_path / "copy")
    (copy / "adapter_model.safetensors").write_bytes(b"cut short")
    with pytest.raises(CredenceError, match="copy: the adapter is damaged"):
        Summariser.load(copy)
