"""Greedy generation from a local model, in batches."""

import sys
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm
from transformers import StaticCache

from credence.errors import CredenceError
from credence.llm.hardware import detect_hardware
from credence.llm.loading import attach, load_base, load_tokenizer

_BATCH_TOKENS = 16_000
_MAX_BATCH = 32
_CACHE_BYTES = 3 * 2**30


def encode(tokenizer: Any, text: str) -> list[int]:
    """A special token's name in the text is just text."""
    return list(tokenizer(text, split_special_tokens=True, verbose=False)["input_ids"])


@dataclass(frozen=True)
class Generation:
    text: str
    stopped: bool
    """False if the token cap cut it off."""


class LocalModel:
    def __init__(self, base: str, adapter: Path | None = None) -> None:
        self.tokenizer = load_tokenizer(base)
        hardware = detect_hardware()
        model = load_base(base, hardware.dtype)
        if adapter:
            model = attach(model, adapter).merge_and_unload()
        self._model = model.eval()
        self.context: int = model.config.max_position_embeddings

    def encode_chat(self, request: str) -> list[int]:
        slot = "\0"
        turn = [{"role": "user", "content": slot}]
        before, after = self.tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True).split(slot)
        body = self.tokenizer.encode(request, add_special_tokens=False, split_special_tokens=True)
        opening, closing = (self.tokenizer.encode(part, add_special_tokens=False) for part in (before, after))
        return [*opening, *body, *closing]

    @torch.inference_mode()
    def choose(self, request: str, opening: str, options: Sequence[str]) -> str:
        """The option likeliest to follow the opening of an answer. Options must differ in their first letter."""
        asked = self.encode_chat(request) if self.tokenizer.chat_template else encode(self.tokenizer, f"{request}\n")
        answers = [self.tokenizer.encode(opening + option, add_special_tokens=False) for option in options]
        shared = next(place for place, ids in enumerate(zip(*answers, strict=False)) if len(set(ids)) > 1)
        if len(asked) + shared > self.context:
            raise CredenceError(f"a text is too long for this model, which holds {self.context} tokens")
        ids = torch.tensor([asked + answers[0][:shared]], device=self._model.device)
        logits = self._model(ids, logits_to_keep=1).logits[0, -1]
        return options[int(logits[[answer[shared] for answer in answers]].argmax())]

    def generate(self, prompts: Sequence[list[int]], caps: Sequence[int]) -> list[Generation]:
        """One generation for each prompt, of at most its cap in tokens."""
        results: dict[int, Generation] = {}
        with tqdm(total=len(prompts), desc="Summarising", disable=len(prompts) < 2, leave=False) as progress:
            for batch in self._batches(prompts, caps):
                written = self._greedy([prompts[i] for i in batch], [caps[i] for i in batch])
                for index, ids in zip(batch, written, strict=True):
                    text = self.tokenizer.decode(ids, skip_special_tokens=True).strip()
                    results[index] = Generation(text, ids[-1] == self.tokenizer.eos_token_id)
                progress.update(len(batch))
        return [results[index] for index in range(len(prompts))]

    def _batches(self, prompts: Sequence[list[int]], caps: Sequence[int]) -> Iterator[list[int]]:
        """A token takes 14 times the cache in Phi-2 that it does in SmolLM2-135M, so memory bounds a batch too."""
        config, gpu_bytes = self._model.config, detect_hardware().gpu_bytes
        heads = config.num_attention_heads
        width = config.hidden_size // heads * (getattr(config, "num_key_value_heads", None) or heads)
        token_bytes = 2 * config.num_hidden_layers * width * self._model.dtype.itemsize
        # The cache is held twice while it is stacked or thinned.
        room = (gpu_bytes - self._model.get_memory_footprint()) // 4 if gpu_bytes else _CACHE_BYTES
        for batch in batches_by_length(prompts, _BATCH_TOKENS, _MAX_BATCH):
            size = max(1, room // (token_bytes * (len(prompts[batch[0]]) + max(caps[index] for index in batch))))
            yield from (batch[start : start + size] for start in range(0, len(batch), size))

    def _read_prompts(self, prompts: list[list[int]], room: int) -> StaticCache:
        """One cache for all, padded on the left. Prompts are read one by one, which wastes no work on padding."""
        width, device = max(map(len, prompts)), self._model.device
        read = [self._model.base_model(torch.tensor([ids], device=device), use_cache=True).cache for ids in prompts]
        cache = StaticCache(self._model.config, max_cache_len=width + room)

        def stacked(states: list[torch.Tensor]) -> torch.Tensor:
            return torch.cat([torch.nn.functional.pad(state, (0, 0, width - state.shape[2], 0)) for state in states])

        for index, layers in enumerate(zip(*(own.layers for own in read), strict=True)):
            cache.update(stacked([layer.keys for layer in layers]), stacked([layer.values for layer in layers]), index)
        return cache

    @torch.inference_mode()
    def _greedy(self, prompts: list[list[int]], caps: list[int]) -> list[list[int]]:
        """Unlike `model.generate`, this drops finished rows, so one long summary does not hold up its batch."""
        end, device, width = self.tokenizer.eos_token_id, self._model.device, max(map(len, prompts))
        cache = self._read_prompts([ids[:-1] for ids in prompts], room=max(caps))
        inputs = torch.tensor([ids[-1:] for ids in prompts], device=device)
        positions = torch.tensor([[len(ids) - 1] for ids in prompts], device=device)
        attended = torch.arange(width - 1 + max(caps), device=device) >= width - 1 - positions
        written: list[list[int]] = [[] for _ in prompts]
        rows, finished = list(range(len(prompts))), set[int]()
        while True:
            logits = self._model(input_ids=inputs, attention_mask=attended, position_ids=positions, cache=cache).logits
            best, inputs = logits.max(-1)
            if not best.isfinite().all():
                raise CredenceError(f"the model's scores are not finite in {self._model.dtype}; its weights overflow")
            positions = positions + 1
            for row, token in zip(rows, inputs[:, 0].tolist(), strict=True):
                if row not in finished:
                    written[row].append(token)
                    if token == end or len(written[row]) == caps[row]:
                        finished.add(row)
            live = [place for place, row in enumerate(rows) if row not in finished]
            if not live:
                return written
            # Copying the cache costs a few steps, so wait until enough rows are idle.
            if len(live) <= 0.7 * len(rows):
                cache.reorder_cache(torch.tensor(live, device=device))  # type: ignore[arg-type]
                rows = [rows[place] for place in live]
                inputs, positions, attended = inputs[live], positions[live], attended[live]


def batches_by_length(rows: Sequence[Sized], tokens: int, most_rows: int = sys.maxsize) -> Iterator[list[int]]:
    """Indices of rows of like length, longest first, so that little is padding."""
    order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
    start = 0
    while start < len(order):
        size = max(1, min(most_rows, tokens // len(rows[order[start]])))
        yield order[start : start + size]
        start += size
