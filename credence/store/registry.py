"""A project's claims. Each change to one is written with its event, in the caller's transaction."""

from __future__ import annotations

import json
import re
import time

from credence.claims.statement import Statement
from credence.errors import CredenceError
from credence.store import events
from credence.store.claim import COLUMNS, DEFAULT_CASE, OPEN, Claim, Place
from credence.store.database import Connection, Error, explained, open_store, transaction
from credence.store.location import configured_scope, store_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PERSON, AGENT = "person", "agent"
_DEFAULT_SCOPE = "default"
_IN_SCOPE = "(scope = coalesce(?, scope) OR number IN (SELECT claim FROM shared WHERE scope = ?))"
_GUARDED = f"case_id = '{DEFAULT_CASE}'"
_IN_LIST = "IN (SELECT value FROM json_each(?))"


class Recent:
    """Working memory: it tells what "it" means and what the agent was asked for, and is no part of the record."""

    def __init__(self, turn: int, topic: set[str], settled: dict[Statement, int]) -> None:
        self.turn, self.topic = turn, topic
        """The number of the last prompt that was more than a "go ahead", and its stems."""
        self.settled = settled
        """The last few values that needed no tracking, each with the number of its prompt."""


class Registry:
    """Use it in a `with` block, which turns the database's errors into ones that say what to do.

    With a scope it sees only that scope's claims; with none, all of them.
    """

    def __init__(self, path: str, scope: str | None = None, *, create: bool = False) -> None:
        self.path, self.scope = path, scope
        try:
            self.connection = open_store(path, create=create)
        except (Error, OSError) as error:
            raise explained(error, path) from error

    @classmethod
    def of_project(cls, cwd: str | None = None, *, create: bool = False) -> Registry:
        return cls(store_path(cwd), configured_scope(), create=create)

    @classmethod
    def scratch(cls) -> Registry:
        """In memory only."""
        return cls("")

    def __enter__(self) -> Registry:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.connection.close()
        if isinstance(error, Error | json.JSONDecodeError):
            raise explained(error, self.path) from error

    def writing(self) -> Connection:
        return transaction(self.connection)

    def _select(self, condition: str, *parameters: object) -> list[Claim]:
        query = f"SELECT {COLUMNS} FROM claims WHERE ({condition}) AND {_IN_SCOPE} ORDER BY number"
        return [Claim(*row) for row in self.connection.execute(query, (*parameters, self.scope, self.scope))]

    def claims(self, *statuses: str) -> list[Claim]:
        """Those of the default case. The guard reaches another case's only by id."""
        return (
            self._select(f"{_GUARDED} AND status {_IN_LIST}", json.dumps(statuses))
            if statuses
            else self._select(_GUARDED)
        )

    def get(self, claim_id: str) -> Claim:
        digits = claim_id.strip().lower().removeprefix("c")
        found = self._select("number = ?", int(digits)) if digits.isdecimal() and len(digits) < 18 else []
        if not found:
            raise CredenceError(f"there is no claim “{claim_id}” in {self.path}; `credence claims --all` lists them")
        return found[0]

    def named_in(self, text: str) -> list[Claim]:
        """Those whose id is in the text."""
        return self._select(f"number {_IN_LIST}", json.dumps(list(map(int, re.findall(r"\b[cC](\d{1,15})\b", text)))))

    def with_keys(self, keys: Iterable[str]) -> list[Claim]:
        condition = f"number IN (SELECT claim FROM claim_keys WHERE key {_IN_LIST})"
        return self._select(condition, json.dumps(list(keys)))

    def beside(self, claim: Claim) -> list[Claim]:
        """The ledger's claims on the same key of the same entity."""
        return self._select("case_id = ? AND entity = ? AND key = ?", claim.case_id, claim.entity, claim.key)

    def about(self, stems: Iterable[str], most: int) -> list[Claim]:
        """The claims whose subjects have the most of these stems."""
        best = f"SELECT claim FROM claim_keys WHERE key {_IN_LIST} GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT ?"
        return self._select(f"number IN ({best})", json.dumps([f"#{stem}" for stem in stems]), most)

    def latest(self, most: int, *statuses: str) -> list[Claim]:
        """Those that came up last, the very last first."""
        rows = self.connection.execute(
            f"SELECT {COLUMNS} FROM claims INDEXED BY claims_by_turn WHERE {_GUARDED} AND status {_IN_LIST}"
            f" AND {_IN_SCOPE} ORDER BY turn DESC, number DESC LIMIT ?",
            (json.dumps(statuses), self.scope, self.scope, most),
        )
        return [Claim(*row) for row in rows]

    def count(self, status: str, *, of_conversation: bool = False) -> int:
        query = (
            f"SELECT count(*) FROM claims INDEXED BY claims_by_status WHERE {_GUARDED} AND status = ? AND {_IN_SCOPE}"
        )
        query += " AND key = ''" * of_conversation
        return int(self.connection.execute(query, (status, self.scope, self.scope)).fetchone()[0])

    def add(self, statement: Statement, turn: int, status: str = OPEN, place: Place | None = None) -> Claim:
        now, (number,) = (
            time.time(),
            self.connection.execute("SELECT coalesce(max(number), 0) + 1 FROM claims").fetchone(),
        )
        claim = Claim(
            number,
            self.scope or _DEFAULT_SCOPE,
            status,
            now,
            now,
            turn,
            None,
            json.dumps(statement.fields()),
            *(place or Place()).row,
        )
        self.insert(claim, "registered")
        return claim

    def insert(self, claim: Claim, event: str) -> None:
        row = (claim.number, claim.scope, claim.status, claim.created, claim.changed, claim.turn, claim.replaced_by)
        place = Place(claim.case_id, claim.entity, claim.key, claim.value, claim.level)
        self.connection.execute(
            f"INSERT INTO claims VALUES (?{', ?' * 12})", (*row, json.dumps(claim.fields()), *place.row)
        )
        keys = [(key, claim.number) for key in claim.keys() | {f"#{stem}" for stem in claim.subject_stems}]
        self.connection.executemany(
            "INSERT INTO claim_keys VALUES (?, ?)", keys if claim.case_id == DEFAULT_CASE else []
        )
        self.log(claim.speaker, event, claim, quote=claim.quote, values=claim.values, status=claim.status)

    def set_status(self, claim: Claim, status: str, said: str, replaced_by: Claim | None = None) -> None:
        """Only a person's word or command leads here."""
        claim.status, claim.changed, claim.replaced_by = (
            status,
            time.time(),
            replaced_by.number if replaced_by else None,
        )
        self.connection.execute(
            "UPDATE claims SET status = ?, changed = ?, replaced_by = ? WHERE number = ?",
            (status, claim.changed, claim.replaced_by, claim.number),
        )
        data: dict[str, object] = {"quote": said, **({"replaced_by": replaced_by.id} if replaced_by else {})}
        events.append(self.connection, PERSON, "reopened" if status == OPEN else status, claim.number, data)

    def share(self, claim: Claim, scope: str) -> None:
        """It stays one claim, so what is settled in either scope is settled in both."""
        if self.connection.execute("INSERT OR IGNORE INTO shared VALUES (?, ?)", (scope, claim.number)).rowcount:
            self.log(AGENT, "shared", claim, scope=scope)

    def log(self, actor: str, kind: str, claim: Claim | None, **data: object) -> None:
        events.append(self.connection, actor, kind, claim.number if claim else None, data)

    def recent(self) -> Recent:
        query = "SELECT memory FROM recent WHERE scope = ?"
        (stored,) = self.connection.execute(query, (self.scope or _DEFAULT_SCOPE,)).fetchone() or ("[0, [], []]",)
        turn, topic, settled = json.loads(stored)
        return Recent(turn, set(topic), {Statement(**fields): said_at for fields, said_at in settled})

    def remember(self, recent: Recent) -> None:
        settled = [(statement.fields(), said_at) for statement, said_at in recent.settled.items()]
        stored = json.dumps([recent.turn, sorted(recent.topic), settled])
        self.connection.execute("REPLACE INTO recent VALUES (?, ?)", (self.scope or _DEFAULT_SCOPE, stored))

    def bring_up(self, claim: Claim, turn: int) -> None:
        claim.turn = turn
        self.connection.execute("UPDATE claims SET turn = ? WHERE number = ?", (turn, claim.number))
