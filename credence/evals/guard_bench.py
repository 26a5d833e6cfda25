"""The guard's speed: each checkpoint as the whole process that a client starts, by turns with the peer's."""

import compileall
import json
import os
import platform
import shlex
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from credence.agents.install import own_commands
from credence.agents.rehearsal import Rehearsal, rehearsal
from credence.claims.subjects import content_words
from credence.errors import CredenceError
from credence.files import read_text, shipped
from credence.settings import GHOST

_DOUBT = "The rate limit is probably 50 requests per minute."
_UNITS = ("seconds", "ms", "MB", "items", "days", "requests")
_CLAIMS_A_PROMPT = 200
_FILL_PEER = """\
import os, sys
from credence.registry import CredenceRegistry
registry = CredenceRegistry(os.environ["CREDENCE_DB"])
for line in sys.stdin:
    registry.register(line.strip(), os.environ["CREDENCE_SESSION_ID"])"""


class Timing(BaseModel):
    checkpoint: str
    claims: int
    runs: int
    p50: float
    p95: float
    p99: float
    peer_p50: float | None


class GuardBenchmark(BaseModel):
    hardware: str
    timings: list[Timing]


class _Checkpoint(NamedTuple):
    title: str
    command: list[str]
    payload: dict[str, Any]
    peers_module: str | None = None
    ghost: str = ""
    share_of_runs: float = 1


def _doubts(count: int) -> list[str]:
    """Made up, and for timing only."""
    rng, words = (
        Random(7),
        sorted({word.lower() for word in content_words(read_text(shipped("data/remarks/prose.jsonl")))}),
    )
    made = (
        f"The {' '.join(rng.sample(words, 3))} is probably {rng.randrange(2, 5000)} {rng.choice(_UNITS)}."
        for _ in range(count - 1)
    )
    return [*made, _DOUBT]


def _checkpoints(folder: str) -> Iterator[_Checkpoint]:
    gate, observer = map(shlex.split, own_commands())
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    code = "".join(path.read_text(errors="replace") for path in library)[: 10**6]
    Path(folder, "code.py").write_text(code, encoding="utf-8")

    def write(content: str) -> dict[str, Any]:
        return {"tool_name": "Write", "tool_input": {"file_path": f"{folder}/new.py", "content": content}}

    blocked, allowed = (
        write("RATE_LIMIT = 50  # requests per minute\n"),
        write("def first(rows):\n    return rows[0]\n"),
    )
    yield _Checkpoint("gate: a write that is blocked", gate, blocked, "hooks")
    yield _Checkpoint("gate: a write that goes through", gate, allowed, "hooks")
    shell = {"tool_name": "Bash", "tool_input": {"command": "git status --short && grep -rn TODO src | head -20"}}
    yield _Checkpoint("gate: a command that only reads", gate, shell, "hooks")
    yield _Checkpoint("gate: blocked, as `python -m`", [sys.executable, "-m", "credence.hooks"], blocked, "hooks")
    yield _Checkpoint("gate: a write of 1 MB", gate, write(code), "hooks", share_of_runs=0.1)
    yield _Checkpoint("briefing", gate, {"hook_event_name": "SessionStart"})
    yield _Checkpoint("observer: no claim", observer, {"prompt": "Run the tests and fix what fails."}, "observer")
    yield _Checkpoint("observer: a claim, models off", observer, {"prompt": _DOUBT}, "observer", "off", 0.5)
    yield _Checkpoint("observer: a claim, models on", observer, {"prompt": _DOUBT}, "observer", share_of_runs=0.2)
    yield _Checkpoint("scan: 1 MB", [sys.executable, "-m", "credence", "scan", "code.py"], {}, share_of_runs=0.05)


def _milliseconds(command: Sequence[str], given: bytes, folder: str, env: dict[str, str]) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, input=given, capture_output=True, cwd=folder, env=env)
    taken = 1000 * (time.perf_counter() - started)
    if b"Traceback" in done.stderr or b"[credence] Could not" in done.stdout:
        raise CredenceError(f"{command[-1]} failed: {(done.stdout + done.stderr).decode()[-500:]}")
    return taken


def _timings(project: Rehearsal, count: int, runs: int, peer: Path | None) -> Iterator[Timing]:
    doubts, folder = _doubts(count), project.folder
    for first in range(0, count, _CLAIMS_A_PROMPT):
        project.say("\n".join(doubts[first : first + _CLAIMS_A_PROMPT]))
    # The peer does nothing without a session id and a database, and it logs to the home folder.
    theirs = {**os.environ, "CREDENCE_DB": f"{folder}/peer.db", "CREDENCE_SESSION_ID": "bench", "HOME": folder}
    if peer:
        _milliseconds([str(peer), "-c", _FILL_PEER], "\n".join(doubts).encode(), folder, theirs)
    for point in _checkpoints(folder):
        given, ours = json.dumps({**point.payload, "cwd": folder}).encode(), {**os.environ, GHOST: point.ghost}
        own, peers = [], []
        for _ in range(1 + max(2, int(runs * point.share_of_runs))):
            own.append(_milliseconds(point.command, given, folder, ours))
            if peer and point.peers_module:
                peers.append(_milliseconds([str(peer), "-m", f"credence.{point.peers_module}"], given, folder, theirs))
        p50, p95, p99 = np.percentile(own[1:], [50, 95, 99]).tolist()
        beside = float(np.median(peers[1:])) if peers else None
        yield Timing(
            checkpoint=point.title, claims=count, runs=len(own) - 1, p50=p50, p95=p95, p99=p99, peer_p50=beside
        )


def benchmark_guard(sizes: Sequence[int], runs: int, peer: Path | None) -> GuardBenchmark:
    compileall.compile_dir(Path(__file__).parents[1], quiet=2)  # As pip leaves an installed package.
    timings = list[Timing]()
    for count in sizes:
        with rehearsal(CREDENCE_GHOST="off", CREDENCE_MAX_CONSTRAINTS=str(2 * count)) as project:
            timings += _timings(project, count, runs, peer and peer.absolute())
    hardware = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    return GuardBenchmark(hardware=hardware, timings=timings)
