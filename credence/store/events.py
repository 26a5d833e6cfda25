"""The append-only log. Each event's hash covers the one before it, so an edit, a removal or a reordering shows."""

import json
import time

# hashlib's own BLAKE2, without the OpenSSL that importing hashlib loads on the gate's path.
from _blake2 import blake2b

from credence.store.claim import timestamp
from credence.store.database import Connection

_COLUMNS = "seq, time, actor, kind, claim, data"


def _hash(previous: str, row: "tuple[object, ...] | list[object]") -> str:
    return blake2b(json.dumps([previous, *row]).encode(), digest_size=32).hexdigest()


def append(connection: Connection, actor: str, kind: str, claim: int | None, data: dict[str, object]) -> None:
    """Call it in the transaction that makes the change."""
    seq, previous = connection.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").fetchone() or (0, "")
    row = (seq + 1, time.time(), actor, kind, claim, json.dumps(data))
    connection.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, _hash(previous, row)))


def first_break(connection: Connection) -> int | None:
    """The sequence number at which the chain stops holding."""
    previous = ""
    rows = connection.execute(f"SELECT {_COLUMNS}, hash FROM events ORDER BY seq")
    for expected, (*row, stored) in enumerate(rows, 1):
        if row[0] != expected or stored != _hash(previous, row):
            return expected
        previous = stored
    return None


class Event:
    def __init__(self, seq: int, time: float, actor: str, kind: str, claim: int | None, data: str) -> None:
        self.seq, self.time, self.actor, self.kind, self.claim = seq, time, actor, kind, claim
        self.data: dict[str, object] = json.loads(data)

    def as_json(self) -> dict[str, object]:
        return {"time": timestamp(self.time), "actor": self.actor, "event": self.kind, **self.data}


def of_claim(connection: Connection, claim: int) -> list[Event]:
    rows = connection.execute(f"SELECT {_COLUMNS} FROM events WHERE claim = ? ORDER BY seq", (claim,))
    return [Event(*row) for row in rows]


def of_kind(connection: Connection, kind: str) -> list[Event]:
    rows = connection.execute(f"SELECT {_COLUMNS} FROM events WHERE kind = ? ORDER BY seq", (kind,))
    return [Event(*row) for row in rows]
