"""Our DPO trainer beside stock TRL's, in one process, on the same pairs with the same config."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from statistics import median
from tempfile import TemporaryDirectory

import torch
from pydantic import BaseModel
from transformers import AutoConfig, AutoModelForCausalLM, set_seed

from credence.errors import CredenceError
from credence.files import shipped
from credence.llm.hardware import detect_hardware
from credence.llm.loading import load_tokenizer
from credence.training.check import spread, training_triples
from credence.training.examples import trainable
from credence.training.memory import GB, advising, cap_gpu_memory
from credence.training.recipe import Recipe
from credence.training.setup import hardware_for
from credence.training.trial import Trial

_FP32_PAIRS = 4
# A larger model does not fit a T4 in fp32.
_MOST_FP32_BYTES = 3 * GB
# Phi-2's tokenizer is GPT-2's, with more tokens for runs of white space.
_STAND_INS = {"microsoft/phi-2": ("training/phi-2.json", "openai-community/gpt2")}


class TrainingBenchmark(BaseModel):
    model: str
    hardware: str
    pairs: int
    speedup: float
    """The median of the rounds."""
    speedup_range: tuple[float, float]
    seconds_per_pair: dict[str, float]
    """The reference pass and one optimiser step."""
    pairs_per_second: dict[str, float]
    max_loss_difference: float
    losses_compared_in: str
    peak_memory_mb: dict[str, float | None]
    """On the dataset's hardest batches. None if stock TRL ran out of memory there, or was not tried on a CPU."""
    memory_cap_gb: float | None
    is_under_cap: bool | None


@contextmanager
def _random_weights(name: str) -> Iterator[str]:
    """A model of the same shape, which takes the same memory and time."""
    if name not in _STAND_INS:
        raise CredenceError(f"--random-weights knows the shape of {', '.join(_STAND_INS)}, not of {name}")
    shape, tokenizer = _STAND_INS[name]
    with TemporaryDirectory() as folder:
        load_tokenizer(tokenizer).save_pretrained(folder)
        set_seed(0)
        with torch.device(detect_hardware().place):
            config = AutoConfig.from_pretrained(shipped(shape))
            AutoModelForCausalLM.from_config(config, dtype=torch.float16).save_pretrained(folder)
        yield folder


def benchmark_training(
    recipe: Recipe, pairs: int, rounds: int, memory_cap: float | None = None, *, random_weights: bool = False
) -> TrainingBenchmark:
    name = recipe.model_name_or_path
    cap_gpu_memory(memory_cap)
    with _random_weights(name) if random_weights else nullcontext(name) as model, advising(recipe):
        # Stock TRL has no qualifier term; at weight 0 it is still computed.
        tried = recipe.model_copy(update={"model_name_or_path": model, "qualifier_weight": 0})
        return _measure(tried, pairs, rounds, memory_cap, name + ", random weights" * random_weights)


def _measure(recipe: Recipe, pairs: int, rounds: int, cap: float | None, title: str) -> TrainingBenchmark:
    ours = Trial(recipe, load_tokenizer(recipe.model_name_or_path))
    sides = {"credence": ours, "stock": replace(ours, stock=True)}
    triples = ours.by_length(trainable(training_triples(recipe, None), ours.tokenizer, recipe.max_length)[0])
    sample = spread(triples, pairs)
    # First, so that it also warms both sides up.
    peak = ours.peak_bytes("dpo", triples)
    is_small, stock_peak = 4 * ours.model().num_parameters() <= _MOST_FP32_BYTES, None
    # Where a GPU would raise an error, a CPU's system kills the process.
    if is_small or detect_hardware().device != "cpu":
        with suppress(torch.OutOfMemoryError):
            stock_peak = sides["stock"].peak_bytes("dpo", triples) / 2**20
    runs = [{side: trial.steps("dpo", sample, timed=True) for side, trial in sides.items()} for _ in range(rounds)]
    timings = [{side: (one.seconds + one.reference_seconds) / pairs for side, one in run.items()} for run in runs]
    speedups = [timing["stock"] / timing["credence"] for timing in timings]
    seconds = {side: median(timing[side] for timing in timings) for side in sides}
    exact, compared = recipe, list(runs[0].values())
    if is_small:
        exact = recipe.model_copy(update={"dtype": "float32"})
        compared = [replace(trial, recipe=exact).steps("dpo", sample[:_FP32_PAIRS]) for trial in sides.values()]
    return TrainingBenchmark(
        model=title + ", 4-bit" * recipe.load_in_4bit,
        hardware=hardware_for(recipe).description,
        pairs=pairs,
        speedup=median(speedups),
        speedup_range=(min(speedups), max(speedups)),
        seconds_per_pair=seconds,
        pairs_per_second={side: 1 / taken for side, taken in seconds.items()},
        max_loss_difference=max(abs(a - b) for a, b in zip(*(steps.losses for steps in compared), strict=True)),
        losses_compared_in=str(hardware_for(exact).dtype).removeprefix("torch."),
        peak_memory_mb={"credence": peak / 2**20, "stock": stock_peak},
        memory_cap_gb=cap,
        is_under_cap=peak <= cap * GB if cap else None,
    )
