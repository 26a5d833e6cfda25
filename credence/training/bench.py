"""Our DPO trainer beside stock TRL's, in one process, on the same pairs with the same config."""

import gc
import time
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import torch
from datasets import Dataset
from pydantic import BaseModel
from transformers import PrinterCallback
from trl.trainer.dpo_trainer import DPOTrainer

from credence.data.build import build_dataset
from credence.data.corpus import corpus_files, read_sources
from credence.data.dataset import Triple
from credence.llm.hardware import Hardware, detect_hardware
from credence.llm.local import load_base, load_tokenizer
from credence.training.examples import tokenise, trainable
from credence.training.recipe import Recipe
from credence.training.setup import trainable_model, trainer_config, with_adapter
from credence.training.trainers import PreferenceTrainer

_FP32_PAIRS = 4


class TrainingBenchmark(BaseModel):
    model: str
    hardware: str
    pairs: int
    speedup: float
    """The median of the rounds."""
    speedup_range: tuple[float, float]
    seconds_per_pair: dict[str, float]
    """The reference pass and one optimiser step."""
    max_loss_difference: float
    """In fp32."""
    peak_memory_mb: dict[str, float]
    """Weights, plus the most that tensors held at once while training on the longest pair."""


@dataclass(frozen=True)
class _Trial:
    recipe: Recipe
    hardware: Hardware
    tokenizer: Any

    def model(self, side: str) -> Any:
        if side == "credence":
            return trainable_model(self.recipe, self.hardware)
        base = load_base(self.recipe.model_name_or_path, self.hardware.dtype, stock_attention=True)
        return with_adapter(base, self.recipe)

    def train(self, side: str, model: Any, triples: list[Triple]) -> list[float]:
        with TemporaryDirectory() as scratch:
            config = trainer_config(self.recipe, "dpo", Path(scratch), self.hardware)
            config.save_strategy, config.gradient_accumulation_steps, config.warmup_steps = "no", 1, 0
            config.num_train_epochs, config.max_steps = 1, -1
            if side == "credence":
                # Stock TRL has no qualifier term; at weight 0 it is still computed.
                examples = [tokenise(triple, self.tokenizer) for triple in triples]
                trainer: Any = PreferenceTrainer(model, config, examples, self.tokenizer, qualifier_weight=0)
            else:
                config.remove_unused_columns = True
                rows = Dataset.from_list([triple.model_dump() for triple in triples])
                trainer = DPOTrainer(model, args=config, train_dataset=rows, processing_class=self.tokenizer)
            trainer.remove_callback(PrinterCallback)
            trainer.train()
        return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]

    def seconds_per_pair(self, side: str, triples: list[Triple]) -> float:
        model, started = self.model(side), time.perf_counter()
        self.train(side, model, triples)
        return (time.perf_counter() - started) / len(triples)

    def peak_megabytes(self, side: str, triple: Triple) -> float:
        """Counted from torch's allocations: a process's own peak would carry over from one side to the other."""
        gc.collect()
        model = self.model(side)
        if self.hardware.device == "cuda":
            torch.cuda.reset_peak_memory_stats()
            self.train(side, model, [triple])
            return torch.cuda.max_memory_allocated() / 2**20
        with torch.profiler.profile(profile_memory=True) as profile:
            self.train(side, model, [triple])
        recorded: Any = profile.profiler
        events = [event for event in recorded.kineto_results.events() if event.name() == "[memory]"]
        held = accumulate(event.nbytes() for event in sorted(events, key=lambda event: event.start_ns()))
        return float(model.get_memory_footprint() + max(held)) / 2**20


def benchmark_training(recipe: Recipe, pairs: int, rounds: int) -> TrainingBenchmark:
    hardware, tokenizer = detect_hardware(), load_tokenizer(recipe.model_name_or_path)
    dataset = build_dataset(read_sources(corpus_files())[0], 4 * pairs + 20, recipe.seed)
    triples = trainable(dataset.splits["train"], tokenizer, recipe.max_length)[0][:pairs]
    trial, sides = _Trial(recipe, hardware, tokenizer), ("credence", "stock")

    # First, so that it also warms both sides up.
    memory = {side: trial.peak_megabytes(side, max(triples, key=lambda triple: len(triple.prompt))) for side in sides}
    timings = [{side: trial.seconds_per_pair(side, triples) for side in sides} for _ in range(rounds)]
    speedups = [timing["stock"] / timing["credence"] for timing in timings]
    exact = replace(trial, hardware=replace(hardware, dtype=torch.float32))
    ours, stock = (exact.train(side, exact.model(side), triples[:_FP32_PAIRS]) for side in sides)
    return TrainingBenchmark(
        model=recipe.model_name_or_path,
        hardware=hardware.description,
        pairs=len(triples),
        speedup=median(speedups),
        speedup_range=(min(speedups), max(speedups)),
        seconds_per_pair={side: median(timing[side] for timing in timings) for side in sides},
        max_loss_difference=max(abs(mine - theirs) for mine, theirs in zip(ours, stock, strict=True)),
        peak_memory_mb=memory,
    )
