"""Before a long run: does it fit, and how long will it take?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from credence.data.build import build_dataset
from credence.data.corpus import corpus_files, read_sources
from credence.data.dataset import Triple, read_split
from credence.llm.loading import load_tokenizer
from credence.training.examples import trainable
from credence.training.memory import GB, OutOfMemoryError, advising, cap_gpu_memory
from credence.training.recipe import STAGES, Recipe
from credence.training.setup import hardware_for, trainer_config
from credence.training.trial import Trial

_TIMED_BATCHES = 10


@dataclass(frozen=True)
class Forecast:
    hardware: str
    peak_gb: float
    minutes: dict[str, float]
    """By stage, on one device."""


def training_triples(recipe: Recipe, data: Path | None) -> list[Triple]:
    if data:
        return read_split(data, "train")
    return build_dataset(read_sources(corpus_files())[0], recipe.dataset_size, recipe.seed).splits["train"]


def spread(by_length: Sequence[Triple], count: int) -> list[Triple]:
    """Evenly over the lengths."""
    return [by_length[int((index + 0.5) * len(by_length) / count)] for index in range(count)]


def check_recipe(recipe: Recipe, data: Path | None = None, memory_cap: float | None = None) -> Forecast:
    configs = {stage: trainer_config(recipe, stage, Path()) for stage in STAGES}
    trial, peak, minutes = Trial(recipe, load_tokenizer(recipe.model_name_or_path)), 0.0, {}
    triples = trainable(training_triples(recipe, data), trial.tokenizer, recipe.max_length)[0]
    cap_gpu_memory(memory_cap)
    with advising(recipe):
        for stage, config in configs.items():
            own = recipe.share_of(stage, triples)
            peak = max(peak, trial.peak_bytes(stage, own) / GB)
            if memory_cap and peak > memory_cap:
                raise OutOfMemoryError(recipe, f"it needs {peak:.3g} GB, over the cap of {memory_cap:g}")
            sample = spread(trial.by_length(own), _TIMED_BATCHES * config.train_batch_size)
            steps, per_step = trial.steps(stage, sample, timed=True), config.train_batch_size
            seen = len(own) * config.num_train_epochs
            if config.max_steps > 0:
                seen = config.max_steps * per_step * config.gradient_accumulation_steps
            minutes[stage] = (steps.seconds * seen + steps.reference_seconds * len(own)) / len(sample) / 60
    return Forecast(hardware_for(recipe).description, peak, minutes)
