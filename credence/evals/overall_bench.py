"""One table: each feature through each interface, beside its peer where that is installed."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import anyio
from mcp import Client, StdioServerParameters

from credence.evals.cases_bench import benchmark_cases
from credence.evals.compress_bench import benchmark_compression
from credence.evals.ghost_bench import benchmark_ghost
from credence.evals.guard_bench import benchmark_guard
from credence.files import read_text, shipped


class Row(NamedTuple):
    what: str
    through: str
    median: float
    high: float | None
    """P95, or the slowest of a few rounds. Both are in seconds."""
    beside: str = ""


def _of(what: str, through: str, taken: list[float]) -> Row:
    return Row(what, through, median(taken), quantiles(taken, n=20, method="inclusive")[-1])


def _guard(peer: Path | None) -> Iterator[Row]:
    for one in benchmark_guard([500, 10_000], 30, peer).timings:
        if one.claims == 500 or "1 MB" in one.checkpoint or one.checkpoint.endswith("is blocked"):
            beside = f"{one.peer_p50 / one.p50:.1f}x credence-guard" if one.peer_p50 else ""
            through = "CLI" if one.checkpoint.startswith("scan") else "hook"
            yield Row(f"{one.checkpoint}; {one.claims:,} claims", through, one.p50 / 1000, one.p95 / 1000, beside)


def _classifier() -> Iterator[Row]:
    found = benchmark_ghost()
    one, batched = found.milliseconds_a_sentence, found.sentences_a_second
    yield Row("classify: a sentence", "library", one.median / 1000, one.most / 1000)
    yield Row("classify: a sentence, in batches", "library", 1 / batched.median, 1 / batched.least)
    yield Row("classify: a sentence", "CLI", found.cold_seconds.median, found.cold_seconds.most)
    for what, timing in (("log", found.megabyte_of_log_seconds), ("prose", found.megabyte_of_prose_seconds)):
        yield Row(f"classify: 1 MB of {what}", "library", timing.median, timing.most)


def _compressor(llmlingua: Path | None) -> Iterator[Row]:
    found = benchmark_compression(llmlingua, [10_000, 100_000], with_adapter=bool(find_spec("peft")))
    peer = found.seconds_a_conversation.pop("LLMLingua-2", None)
    for name, (_, middle, most) in found.seconds_a_conversation.items():
        beside = f"{peer[1] / middle:.1f}x LLMLingua-2" if peer else ""
        yield Row(f"compress a short conversation: {name}", "library", middle, most, beside)
    for size in found.growth:
        yield Row(f"compress: {size.tokens:,} tokens", "CLI", size.seconds, None, f"{size.megabytes or 0:.0f} MB")


def _ledger() -> Iterator[Row]:
    for size in benchmark_cases([1000, 100_000]).sizes:
        for name, (middle, high) in size.milliseconds.items():
            yield Row(f"ledger of {size.claims:,} claims: {name}", "library", middle / 1000, high / 1000)
        rate = f"{size.events_per_second:,.0f} events a second"
        yield Row(
            f"ledger of {size.claims:,} claims: verify_chain",
            "library",
            size.events / size.events_per_second,
            None,
            rate,
        )


async def _served(folder: str) -> list[Row]:
    write = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "RATE_LIMIT = 50"}}
    calls: dict[str, dict[str, Any]] = {
        "credence_register": {"content": "The rate limit is 50."},
        "credence_gate": write,
        "credence_compress": {"conversation": read_text(shipped("data/example.txt"))},
        "record_claim": {"key": "uptime", "value": 99.9, "uri": "a.pdf"},
    }
    arguments, rows = ["-m", "credence.mcp_server", "--tools", "all"], []
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=folder)) as client:
        for name, given in calls.items():
            taken = []
            for _ in range(41):
                started = time.perf_counter()
                assert not (await client.call_tool(name, given)).is_error
                taken.append(time.perf_counter() - started)
            rows.append(_of(name, "MCP", taken[1:]))
    return rows


def _commands(folder: str) -> Iterator[Row]:
    for command in (["--help"], ["claims"], ["case", "next"], ["compress", str(shipped("data/example.txt"))]):
        taken = []
        for _ in range(10):
            started = time.perf_counter()
            subprocess.run([sys.executable, "-m", "credence", *command], cwd=folder, capture_output=True, check=True)
            taken.append(time.perf_counter() - started)
        yield _of(f"credence {' '.join(word for word in command if os.sep not in word)}", "CLI", taken)


def rows(peer: Path | None, llmlingua: Path | None) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from anyio.run(_served, folder)
        yield from _commands(folder)
    yield from _guard(peer)
    yield from _classifier()
    yield from _compressor(llmlingua)
    yield from _ledger()


def shown(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
