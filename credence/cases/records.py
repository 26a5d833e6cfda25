"""Everything in a case but its claims. Each change to a record is written with its event."""

import json
import time
from dataclasses import dataclass
from typing import Any

from credence.cases.fields import Json
from credence.store import events
from credence.store.claim import timestamp
from credence.store.database import Connection

PREFIXES = {
    "entity": "e",
    "source": "s",
    "evidence": "v",
    "relation": "r",
    "expectation": "x",
    "finding": "f",
    "obligation": "o",
    "snapshot": "n",
    "decision": "d",
    "hold": "h",
}
_COLUMNS = "number, kind, name, about, status, phase, rank, actor, created, data"


@dataclass
class Record:
    number: int
    kind: str
    name: str | None
    """What makes two records of a kind the same one."""
    about: str | None
    """What it is looked up by."""
    status: str
    phase: str
    rank: int
    actor: str
    created: float
    data: Json

    @property
    def id(self) -> str:
        return f"{PREFIXES.get(self.kind, '#')}{self.number}"

    def as_json(self) -> Json:
        phase = {"phase": self.phase} if self.phase else {}
        made = {"recorded_by": self.actor, "recorded_at": timestamp(self.created)}
        return {"id": self.id, "status": self.status, **self.data, **phase, **made}


@dataclass(frozen=True)
class Records:
    connection: Connection
    case: str
    actor: str

    def _where(self, kind: str, filters: Json) -> tuple[str, list[object]]:
        """A filter of None is no filter, and a list is any of its items. `citing` looks for an id in the data."""
        terms, parameters = ["case_id = ? AND kind = ?"], list[object]([self.case, kind])
        for column, wanted in filters.items():
            if column == "citing":
                terms.append("instr(data, ?)")
                parameters.append(json.dumps(wanted))
            elif wanted is not None:
                options = wanted if isinstance(wanted, list) else [wanted]
                terms.append(f"{column} IN ({', '.join('?' * len(options))})")
                parameters += options
        # Without statistics, SQLite may walk a whole kind by another index to spare itself a sort.
        column = next((name for name in ("name", "about") if filters.get(name) is not None), "status")
        index = "NOT INDEXED" if filters.get("number") is not None else f"INDEXED BY records_by_{column}"
        return f"records {index} WHERE {' AND '.join(terms)}", parameters

    def all(self, kind: str, limit: int = -1, offset: int = 0, **filters: Any) -> list[Record]:
        where, parameters = self._where(kind, filters)
        chosen = f"SELECT number FROM {where} ORDER BY rank, number LIMIT ? OFFSET ?"
        query = f"SELECT {_COLUMNS} FROM records WHERE number IN ({chosen}) ORDER BY rank, number"
        rows = self.connection.execute(query, [*parameters, limit, offset])
        return [Record(*row[:-1], data=json.loads(row[-1])) for row in rows]  # type: ignore[misc]

    def one(self, kind: str, **filters: Any) -> Record | None:
        return next(iter(self.all(kind, 1, **filters)), None)

    def count(self, kind: str, **filters: Any) -> int:
        where, parameters = self._where(kind, filters)
        return int(self.connection.execute(f"SELECT count(*) FROM {where}", parameters).fetchone()[0])

    def phases(self, kind: str, statuses: list[str]) -> list[str]:
        where, parameters = self._where(kind, {"status": statuses})
        return [phase for (phase,) in self.connection.execute(f"SELECT DISTINCT phase FROM {where}", parameters)]

    def page(self, kind: str, title: str, limit: int, offset: int, **filters: Any) -> Json:
        shown = [record.as_json() for record in self.all(kind, limit, offset, **filters)]
        return {title: shown, "total": self.count(kind, **filters)}

    def add(
        self,
        kind: str,
        status: str,
        data: Json,
        *,
        name: str | None = None,
        about: str | None = None,
        phase: str | None = None,
        rank: int = 0,
        claim: int | None = None,
    ) -> Record:
        (number,) = self.connection.execute("SELECT coalesce(max(number), 0) + 1 FROM records").fetchone()
        record = Record(number, kind, name, about, status, phase or "", rank, self.actor, time.time(), data)
        self._write(record, None, data, claim)
        return record

    def change(self, record: Record, status: str | None = None, **data: Any) -> Record:
        was, record.status, record.data = record.status, status or record.status, record.data | data
        self._write(record, was, data, None)
        return record

    def _write(self, record: Record, was: str | None, changed: Json, claim: int | None) -> None:
        logged = {"case": self.case, "id": record.id, "was": was, "status": record.status, "data": changed}
        seq = events.append(self.connection, self.actor, record.kind, claim, logged)
        *row, data = vars(record).values()
        self.connection.execute(
            f"REPLACE INTO records ({_COLUMNS}, case_id, seq) VALUES ({', '.join('?' * 12)})",
            (*row, json.dumps(data), self.case, seq),
        )
