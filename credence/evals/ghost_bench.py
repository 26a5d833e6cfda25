"""The classifier's speed: loaded, in batches, and as a cold command."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from random import Random
from statistics import median

from pydantic import BaseModel

from credence.data.remarks import read_remarks
from credence.files import shipped
from credence.ghost import classify, classify_all

_ROUNDS = 7
# Its own peak: getrusage would report this larger process's, which a child inherits.
PRINTS_PEAK = """\
import atexit, pathlib, sys
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: status.exists() and print(status.read_text().split("VmHWM:")[1].split()[0], file=sys.stderr))"""
_COLD = f"{PRINTS_PEAK}\nfrom credence.cli import ghost_main\nghost_main()"


class Timing(BaseModel):
    """Over the rounds."""

    median: float
    least: float
    most: float


class GhostBenchmark(BaseModel):
    cores: int | None
    milliseconds_a_sentence: Timing
    sentences_a_second: Timing
    cold_seconds: Timing
    cold_megabytes: float | None
    megabyte_of_log_seconds: Timing
    megabyte_of_prose_seconds: Timing


def _timed(work: Callable[[], object], figure: Callable[[float], float] = float, rounds: int = _ROUNDS) -> Timing:
    figures = []
    for _ in range(rounds):
        started = time.perf_counter()
        work()
        figures.append(figure(time.perf_counter() - started))
    return Timing(median=median(figures), least=min(figures), most=max(figures))


def benchmark_ghost() -> GhostBenchmark:
    texts = [remark.text for remark in read_remarks([shipped("evals/remarks/claims.jsonl")])]
    rng, prose = Random(7), "\n".join(remark.text for remark in read_remarks([shipped("data/remarks")]))[: 10**6]
    log = "".join(
        f"2026-03-04 10:{n % 60:02}:07 INFO served /{rng.randbytes(9).hex()} in {n} ms\n" for n in range(17_000)
    )
    classify(texts[0])
    peaks: list[str] = []

    def cold() -> None:
        done = subprocess.run([sys.executable, "-c", _COLD, texts[0]], capture_output=True, text=True, check=True)
        peaks.extend(done.stderr.split()[-1:])

    return GhostBenchmark(
        cores=os.cpu_count(),
        milliseconds_a_sentence=_timed(lambda: list(map(classify, texts)), lambda taken: 1000 * taken / len(texts)),
        sentences_a_second=_timed(lambda: classify_all(texts), lambda taken: len(texts) / taken),
        cold_seconds=_timed(cold),
        cold_megabytes=max(map(int, peaks)) / 1024 if peaks else None,
        megabyte_of_log_seconds=_timed(lambda: classify(log[: 10**6])),
        megabyte_of_prose_seconds=_timed(lambda: classify(prose), lambda taken: taken * 10**6 / len(prose), rounds=2),
    )
