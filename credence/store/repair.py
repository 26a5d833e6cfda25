"""Checking a store, and replacing a damaged one with what can still be read from it."""

import json
import os
import time
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import connect
from typing import Any

from credence.store import events
from credence.store.claim import Claim
from credence.store.database import DamagedStoreError, Error
from credence.store.registry import PERSON, Registry


def check(path: str) -> int:
    """The number of events. Raises if the store is not whole."""
    with Registry(path) as registry:
        (result,) = registry.connection.execute("PRAGMA integrity_check(1)").fetchone()
        if result != "ok":
            raise DamagedStoreError(path, " ".join(result.split()))
        if broken := events.first_break(registry.connection):
            raise DamagedStoreError(path, f"its log was altered at event {broken[0]}")
        registry.claims(), registry.recent()
        return int(registry.connection.execute("SELECT count(*) FROM events").fetchone()[0])


def _readable(path: str, table: str) -> list[Any]:
    found = {}
    # From both ends, to reach the rows on either side of a bad page.
    for order in ("ASC", "DESC"):
        with suppress(Error), closing(connect(f"{Path(path).as_uri()}?mode=ro", uri=True)) as damaged:
            for row in damaged.execute(f"SELECT * FROM {table} ORDER BY number {order}"):
                found[row[0]] = row
    return [found[number] for number in sorted(found)]


def _readable_claims(path: str) -> list[Claim]:
    claims = []
    for row in _readable(path, "claims"):
        with suppress(ValueError, TypeError):
            claims.append(Claim(*row))
    return claims


def repair(path: str) -> tuple[str, int]:
    """Where the damaged file is kept, and how many claims were carried over."""
    claims, kept = _readable_claims(path), f"{path}.damaged-{time.time_ns()}"
    records = _readable(path, "records")
    for suffix in ("-journal", ""):
        with suppress(FileNotFoundError):
            os.rename(path + suffix, kept + suffix)
    with Registry(path, create=True) as registry, registry.writing():
        registry.log(PERSON, "repaired", None, kept=os.path.basename(kept), claims=len(claims))
        for claim in claims:
            claim.turn = min(claim.turn, 0)
            registry.insert(claim, "recovered")
        for *row, data, _ in records:
            with suppress(ValueError, TypeError):
                json.loads(data)
                registry.connection.execute(f"INSERT INTO records VALUES ({'?, ' * 11}0)", (*row, data))
    return kept, len(claims)
