"""Peak memory, a cap on it, and what to do when it runs out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import torch

from credence.errors import CredenceError
from credence.llm.hardware import detect_hardware
from credence.training.recipe import Recipe

GB = 10**9
_DEFAULT_BATCH = 8


def peak_bytes(model: Any, work: Callable[[], object]) -> int:
    """The weights, plus the most that tensors held at once. A process's own peak would carry over between trials."""
    if detect_hardware().device == "cuda":
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
        work()
        return int(torch.cuda.max_memory_reserved())
    weights = model.get_memory_footprint()
    with torch.profiler.profile(profile_memory=True) as profile:
        work()
    recorded: Any = profile.profiler
    events = [event for event in recorded.kineto_results.events() if event.name() == "[memory]"]
    return int(weights + max(accumulate(event.nbytes() for event in sorted(events, key=lambda one: one.start_ns()))))


def cap_gpu_memory(gigabytes: float | None) -> None:
    """Makes a large card behave as a small one."""
    if gigabytes and (total := detect_hardware().gpu_bytes):
        torch.cuda.set_per_process_memory_fraction(min(1.0, gigabytes * GB / total))


def smaller(recipe: Recipe) -> list[str]:
    """The overrides to try next: first those that leave the result as it is."""
    stages = {"sft": recipe.sft.trainer_fields, "dpo": recipe.dpo.trainer_fields}
    overrides = []
    for name, fields in stages.items():
        if (batch := int(fields.get("per_device_train_batch_size", _DEFAULT_BATCH))) > 1:
            steps = batch * int(fields.get("gradient_accumulation_steps", 1))
            overrides += [f"{name}.per_device_train_batch_size=1", f"{name}.gradient_accumulation_steps={steps}"]
        if not fields.get("activation_checkpointing"):
            overrides.append(f"{name}.activation_checkpointing=true")
    if recipe.checkpoint_above_tokens:
        overrides.append("checkpoint_above_tokens=0")
    return overrides or [f"max_length={recipe.max_length // 2}" if recipe.load_in_4bit else "load_in_4bit=true"]


class OutOfMemoryError(CredenceError):
    def __init__(self, recipe: Recipe, what: str = "out of GPU memory") -> None:
        options = " ".join(f"--set {override}" for override in smaller(recipe))
        super().__init__(f"{what}. Try `credence train --check`, then a new --out, with these added: {options}")


@contextmanager
def advising(recipe: Recipe) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise OutOfMemoryError(recipe) from error
