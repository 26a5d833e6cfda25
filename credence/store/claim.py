"""A stored claim, and how trust in it fades."""

import json
import time

from credence.claims.statement import Statement

OPEN, CONFIRMED, CORRECTED, DISMISSED = "unconfirmed", "confirmed", "corrected", "dismissed"
COLUMNS = "number, scope, status, created, changed, turn, replaced_by, statement, case_id, entity, key, value, level"
DEFAULT_CASE = "default"

_DAY = 86_400
_HALF_LIFE_DAYS = {"forecast": 14, "performance": 30, "price": 90, "limit": 180, "version": 180, "other": 365}
_GOES_STALE = ("price", "limit", "version")
_FIRST_CONFIDENCE = {"hedged": 0.4, "ghost": 0.5}


class Place:
    """Where a claim stands in the case ledger. One from the conversation is in the default case, with no key."""

    def __init__(
        self,
        case_id: str = DEFAULT_CASE,
        entity: str = "",
        key: str = "",
        value: object = None,
        level: str | None = None,
    ) -> None:
        self.row = case_id, entity, key, None if value is None else json.dumps(value), level


class Claim(Statement):
    def __init__(
        self,
        number: int,
        scope: str,
        status: str,
        created: float,
        changed: float,
        turn: int,
        replaced_by: int | None,
        statement: str,
        case_id: str = DEFAULT_CASE,
        entity: str = "",
        key: str = "",
        value: str | None = None,
        level: str | None = None,
    ) -> None:
        super().__init__(**json.loads(statement))
        self.number, self.scope, self.status, self.replaced_by = number, scope, status, replaced_by
        self.created, self.changed = created, changed
        self.turn = turn
        """The last prompt in which it came up."""
        self.case_id, self.entity, self.key = case_id, entity, key
        self.value: object = value and json.loads(value)
        """With a key, None means that someone looked and there is none."""
        self.level = level
        """What the ledger's users say of it. Only `status`, which is a person's word, decides at the gate."""

    @property
    def id(self) -> str:
        return f"c{self.number}"

    @property
    def blocks(self) -> bool:
        return self.status in (OPEN, CORRECTED)

    @property
    def confidence(self) -> float:
        """A guide for ranking, not a measured probability. It never changes a claim's status."""
        first = {OPEN: _FIRST_CONFIDENCE.get(self.label, 0.5), CORRECTED: 0.0}.get(self.status, 1.0)
        return float(first * 0.5 ** (max(0, time.time() - self.changed) / _DAY / _HALF_LIFE_DAYS[self.kind]))

    @property
    def is_stale(self) -> bool:
        """Confirmed more than a half-life ago, and of a kind that vendors change."""
        return self.status == CONFIRMED and self.kind in _GOES_STALE and self.confidence < 0.5

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.id,
            "status": self.status,
            **{name: getattr(self, name) for name in ("subject", "values", "doubt", "quote", "label", "kind")},
            "speaker": self.speaker,
            "session": self.scope,
            "created": timestamp(self.created),
            "changed": timestamp(self.changed),
            "confidence": round(self.confidence, 2),
            "stale": self.is_stale,
            "replaced_by": self.replaced_by and f"c{self.replaced_by}",
        }


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
