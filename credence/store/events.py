"""The append-only log. Each event's hash covers the one before it, so an edit, a removal or a reordering shows."""

import json
import time

# hashlib's own BLAKE2, without the OpenSSL that importing hashlib loads on the gate's path.
from _blake2 import blake2b

from credence.store.claim import timestamp
from credence.store.database import Connection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_COLUMNS = "seq, time, actor, kind, claim, data"
# Bytes are only found in an event that was tampered with, which must fail to match, not fail to hash.
_encode = json.JSONEncoder(check_circular=False, default=repr).encode


def _hash(previous: str, row: "tuple[object, ...] | list[object]") -> str:
    return blake2b(_encode([previous, *row]).encode(), digest_size=32).hexdigest()


def head(connection: Connection) -> tuple[int, str]:
    return connection.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone() or (0, "")


def hash_at(connection: Connection, seq: int) -> str:
    return str((connection.execute("SELECT hash FROM events WHERE seq = ?", (seq,)).fetchone() or ("",))[0])


def append(connection: Connection, actor: str, kind: str, claim: int | None, data: "Mapping[str, object]") -> int:
    """Call it in the transaction that makes the change. Returns the event's sequence number."""
    seq, previous = head(connection)
    row = (seq + 1, time.time(), actor, kind, claim, json.dumps(data))
    connection.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, _hash(previous, row)))
    return seq + 1


def first_break(connection: Connection) -> tuple[int, str] | None:
    """The sequence number at which the chain stops holding, and why."""
    previous = ""
    rows = connection.execute(f"SELECT {_COLUMNS}, hash FROM events ORDER BY seq")
    for expected, (*row, stored) in enumerate(rows, 1):
        if row[0] != expected:
            return expected, "missing_event"
        if stored != _hash(previous, row):
            return expected, "hash_mismatch"
        previous = stored
    return None


class Event:
    def __init__(self, seq: int, time: float, actor: str, kind: str, claim: int | None, data: str) -> None:
        self.seq, self.time, self.actor, self.kind, self.claim = seq, time, actor, kind, claim
        self.data: dict[str, Any] = json.loads(data)

    def as_json(self) -> dict[str, object]:
        return {"time": timestamp(self.time), "actor": self.actor, "event": self.kind, **self.data}


def of_claim(connection: Connection, claim: int) -> list[Event]:
    rows = connection.execute(f"SELECT {_COLUMNS} FROM events WHERE claim = ? ORDER BY seq", (claim,))
    return [Event(*row) for row in rows]


def of_kind(connection: Connection, kind: str) -> list[Event]:
    rows = connection.execute(f"SELECT {_COLUMNS} FROM events WHERE kind = ? ORDER BY seq", (kind,))
    return [Event(*row) for row in rows]
