"""The ledger at two sizes, on disk, through its public calls."""

import json
import os
import platform
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from credence.agents.hook import respond
from credence.cases import Credence, create_credence
from credence.cases.claims import record_claim
from credence.cases.entities import resolve_entity
from credence.errors import CredenceError
from credence.guard.observer import register
from credence.store.claim import DEFAULT_CASE
from credence.store.location import FILE, FOLDER
from credence.store.registry import PERSON

_RUNS, _KEYS = 200, 10
_RULES = [{"id": "dear", "key": "price_0", "op": ">", "value": 1500, "message": "too dear"}]


class Size(BaseModel):
    claims: int
    open_findings: int
    events: int
    milliseconds: dict[str, tuple[float, float]]
    """P50 and P95."""
    events_per_second: float


class CasesBenchmark(BaseModel):
    hardware: str
    sizes: list[Size]


def _timed(call: Callable[[int], object], runs: int = _RUNS) -> tuple[float, float]:
    taken = []
    for run in range(runs):
        started = time.perf_counter()
        call(run)
        taken.append(1000 * (time.perf_counter() - started))
    return median(taken), quantiles(taken, n=20)[-1]


def _fill(ledger: Credence, claims: int) -> None:
    """In the default case, which the gate reads. Each entity has ten claims, of which two conflict."""
    with ledger.opened(DEFAULT_CASE, writing=True) as case:
        for number in range(claims):
            entity, key = f"Vendor {number // _KEYS}", f"price_{number % _KEYS % (_KEYS - 1)}"
            if not number % _KEYS:
                resolve_entity(case, entity, "vendor")
            record_claim(case, key, 1000 + number, entity, uri=f"https://example.com/{number // _KEYS}")


def _measure(claims: int, folder: Path) -> Size:
    ledger = create_credence(ledger=folder / FOLDER / FILE, rules=_RULES)
    with ledger.opened(DEFAULT_CASE, writing=True) as case:
        case.registry.connection.commit()
        register(case.registry, "The rate limit is probably 50 requests a second.", PERSON)
    write = {
        "tool_name": "Write",
        "tool_input": {"file_path": "a.py", "content": "RATE_LIMIT = 50"},
        "cwd": str(folder),
    }

    def gate(_: int) -> None:
        if "deny" not in respond(json.dumps(write))[0]:
            raise CredenceError("the gate did not block; unset CREDENCE_DB, CREDENCE_SESSION_ID and CLAUDE_PROJECT_DIR")

    def conflict(run: int) -> None:
        ledger.record_claim(f"price_{run % _KEYS}", 500 + run, f"Vendor {run * 37 % (claims // _KEYS)}", uri="b.pdf")

    timings = {"gate, before the claims": _timed(gate)}
    _fill(ledger, claims)
    timings |= {"gate, after them": _timed(gate), "write with its findings": _timed(conflict)}
    timings["next_steps"] = _timed(lambda _: ledger.next_steps(), 20)
    timings["get_index"] = _timed(lambda _: ledger.get_index(), 20)
    timings["list_claims"] = _timed(lambda _: ledger.list_claims(), 20)
    events, verifying = ledger.verify_chain()["events"], _timed(lambda _: ledger.verify_chain(), 3)[0]
    findings = ledger.list_findings()["total"]
    return Size(
        claims=claims,
        open_findings=findings,
        events=events,
        milliseconds=timings,
        events_per_second=1000 * events / verifying,
    )


def benchmark_cases(sizes: list[int]) -> CasesBenchmark:
    rows = []
    for claims in sizes:
        with TemporaryDirectory() as folder:
            rows.append(_measure(claims, Path(folder)))
    return CasesBenchmark(
        hardware=f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", sizes=rows
    )
