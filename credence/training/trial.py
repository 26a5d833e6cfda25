"""A few real training steps that save nothing, for the check before a run and for the benchmark."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from datasets import Dataset
from transformers import PrinterCallback, TrainerCallback
from trl.trainer.dpo_trainer import DPOTrainer

from credence.data.dataset import Triple
from credence.llm.loading import load_base
from credence.training.examples import packed_length, tokenise
from credence.training.memory import peak_bytes
from credence.training.recipe import Recipe
from credence.training.setup import hardware_for, trainable_model, trainer_config, with_adapter
from credence.training.trainers import build_trainer, losses_of


def clock() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


class _StepClock(TrainerCallback):
    def __init__(self) -> None:
        self.times = list[float]()

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self.times.append(clock())

    on_step_end = on_train_begin


@dataclass(frozen=True)
class Steps:
    losses: list[float]
    seconds: float
    reference_seconds: float
    """DPO's pass over the same pairs before its first epoch."""


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    tokenizer: Any
    stock: bool = False
    """TRL's, PEFT's and transformers' own code throughout."""

    def model(self) -> Any:
        if not self.stock:
            return trainable_model(self.recipe)
        dtype, in_4bit = hardware_for(self.recipe).dtype, self.recipe.load_in_4bit
        return with_adapter(load_base(self.recipe.model_name_or_path, dtype, stock=True, in_4bit=in_4bit), self.recipe)

    def by_length(self, triples: Sequence[Triple]) -> list[Triple]:
        return sorted(triples, key=lambda triple: packed_length(tokenise(triple, self.tokenizer)))

    @contextmanager
    def _trainer(self, model: Any, stage: str, triples: Sequence[Triple]) -> Iterator[Any]:
        with TemporaryDirectory() as scratch:
            config = trainer_config(self.recipe, stage, Path(scratch))
            config.save_strategy, config.gradient_accumulation_steps, config.warmup_steps = "no", 1, 0
            config.num_train_epochs, config.max_steps, config.train_sampling_strategy = 1, -1, "sequential"
            if self.stock:
                config.remove_unused_columns = True
                rows = Dataset.from_list([triple.model_dump() for triple in triples])
                yield DPOTrainer(model, args=config, train_dataset=rows, processing_class=self.tokenizer)
            else:
                yield build_trainer(self.recipe, stage, model, config, self.tokenizer, triples)

    def batch_size(self, stage: str) -> int:
        return int(trainer_config(self.recipe, stage, Path()).per_device_train_batch_size)

    def steps(self, stage: str, triples: Sequence[Triple], model: Any = None, *, timed: bool = False) -> Steps:
        """One optimiser step for each batch. Building the trainer is not timed: a run does that once."""
        with self._trainer(model or self.model(), stage, triples) as trainer:
            batches = list(trainer.get_train_dataloader()) if timed and stage == "dpo" else []
            started = clock()
            for batch in batches:
                trainer.compute_ref_log_probs(trainer.model, batch)
            reference, step_clock = clock() - started, _StepClock()
            trainer.remove_callback(PrinterCallback)
            trainer.add_callback(step_clock)
            if trainer.accelerator.scaler:
                # From its usual start, the first steps overflow and are skipped, and a trial has no others.
                trainer.accelerator.scaler.load_state_dict(trainer.accelerator.scaler.state_dict() | {"scale": 128.0})
            trainer.train()
            return Steps(losses_of(trainer), step_clock.times[-1] - step_clock.times[0], reference)

    def peak_bytes(self, stage: str, triples: Sequence[Triple]) -> int:
        """On the longest batch, and on the longest that is not checkpointed, which may need more."""
        ordered, size = self.by_length(triples), self.batch_size(stage)
        limit = self.recipe.checkpoint_above_tokens // size

        def tokens(triple: Triple) -> int:
            return packed_length(tokenise(triple, self.tokenizer), paired=stage == "dpo")

        whole = sorted((triple for triple in ordered if tokens(triple) <= limit), key=tokens)[-size:]
        # In order, and after a first step, so that the optimiser's state is there.
        hardest = (ordered[:1] * size) + (whole[-1:] * size) + (ordered[-1:] * size)
        model = self.model()
        return peak_bytes(model, lambda: self.steps(stage, hardest, model))
