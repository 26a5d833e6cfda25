"""Compression's speed beside LLMLingua-2, and how its time and memory grow."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from statistics import median

from pydantic import BaseModel

from credence.compress.compressor import adapter_writer, compress_all
from credence.compress.format import transcript
from credence.evals.ghost_bench import PRINTS_PEAK
from credence.evals.studies import llmlingua, material

_CONVERSATIONS, _ROUNDS, _CHARACTERS_A_TOKEN = 40, 3, 4.4


class Growth(BaseModel):
    tokens: int
    seconds: float
    megabytes: float | None


class CompressBenchmark(BaseModel):
    cores: int | None
    seconds_a_conversation: dict[str, list[float]]
    """Least, median and most over the rounds, with the models loaded."""
    growth: list[Growth]


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _growth(tokens: int) -> Growth:
    turns, messages, length = cycle(one for case in material.long_sessions() for one in case.turns), [], 0
    while length < tokens * _CHARACTERS_A_TOKEN:
        messages.append(next(turns))
        length += len(messages[-1]["content"])
    command = [sys.executable, "-c", f"{PRINTS_PEAK}\nfrom credence.cli import main\nmain()", "compress"]
    started = time.perf_counter()
    done = subprocess.run(command, input=json.dumps(messages), capture_output=True, text=True, check=True)
    peak = done.stderr.split()[-1]
    return Growth(
        tokens=tokens, seconds=time.perf_counter() - started, megabytes=int(peak) / 1024 if peak.isdecimal() else None
    )


def benchmark_compression(python: Path | None, sizes: Sequence[int], *, with_adapter: bool = True) -> CompressBenchmark:
    some = [case.messages for case in material.conversations()[:_CONVERSATIONS]]
    writer = adapter_writer() if with_adapter else None
    compress_all(some[:2], writer)
    timers: dict[str, Callable[[], float]] = {
        "extractive, one at a time": lambda: _seconds(lambda: [compress_all([one]) for one in some]),
        "extractive, batched": lambda: _seconds(lambda: compress_all(some)),
    }
    if writer:
        timers["adapter with repair, batched"] = lambda: _seconds(lambda: compress_all(some, writer))
    if python:
        timers["LLMLingua-2"] = lambda: llmlingua.compressed(python, list(map(transcript, some)), 1 / material.RATIO)[1]
    rounds = [{name: timer() / len(some) for name, timer in timers.items()} for _ in range(_ROUNDS)]
    spread = {name: [pick(one[name] for one in rounds) for pick in (min, median, max)] for name in timers}
    return CompressBenchmark(cores=os.cpu_count(), seconds_a_conversation=spread, growth=list(map(_growth, sizes)))
