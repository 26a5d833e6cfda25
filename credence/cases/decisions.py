"""Decisions. Whether one stands is never stored: it is worked out from its basis each time."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from credence.cases.case import Case, reads, status_of, writes
from credence.cases.claims import described
from credence.cases.fields import ANY_CASE, STRENGTH, Json, Limit, Name, Offset, Text
from credence.cases.obligations import UNFINISHED
from credence.cases.recompute import doubts_about
from credence.cases.records import Record
from credence.cases.snapshots import snapshot_named, take_snapshot
from credence.errors import CredenceError
from credence.store.claim import Claim

CURRENT, STALE, INDETERMINATE = "CURRENT", "STALE", "INDETERMINATE"
_KINDS = ("claim", "relation", "finding", "obligation")
_IN_FORCE = {*STRENGTH, "active", "open", *UNFINISHED}
_CLOSED = "objection_closed"


class Ground(BaseModel, extra="forbid"):
    id: Name
    role: Annotated[Literal["supports", "contradicts"], ANY_CASE] = "supports"


def _ground(given: object) -> object:
    return {"id": given} if isinstance(given, str) else given


Basis = Annotated[
    list[Annotated[Ground, BeforeValidator(_ground, json_schema_input_type=Ground | str)]],
    Field(
        max_length=1000,
        description="Ids of claims, relations, findings and obligations; or {id, role} for an objection.",
    ),
]


def _state(case: Case, item: Claim | Record) -> Json:
    return {
        "status": status_of(item) if isinstance(item, Claim) else item.status,
        "contested_by": doubts_about(case, item),
    }


def _change(role: str, then: Json, now: Json) -> str | None:
    was, status = then["status"], now["status"]
    if role == "contradicts":
        return _CLOSED if was in _IN_FORCE and status not in _IN_FORCE else None
    # That a finding was closed, or an obligation done, can itself be the ground for a decision.
    if was in ("resolved", "dismissed") and not then["is_claim"]:
        return "support_reopened" if status == "open" else None
    if status not in _IN_FORCE and status != "done":
        return "support_gone"
    if (was == "done" != status) or STRENGTH.get(status, 0) < STRENGTH.get(was, 0):
        return "support_weakened"
    return "support_contested" if set(now["contested_by"]) - set(then["contested_by"]) else None


def judged(case: Case, decision: Record) -> Json:
    changes, basis = [], decision.data["basis"]
    for then in basis:
        item = case.by_id(then["id"])
        now = _state(case, item) if item else {"status": "missing", "contested_by": []}
        if change := _change(then["role"], then | {"is_claim": then["id"][0] == "c"}, now):
            changes.append({"id": then["id"], "change": change, "was": then["status"], **now})
    standing = STALE if any(one["change"] != _CLOSED for one in changes) else CURRENT
    if not any(then["role"] == "supports" for then in basis):
        return {"standing": INDETERMINATE, "changes": changes, "message": "It names nothing that supports it."}
    weak = [then["id"] for then in basis if then["role"] == "supports" and then["contested_by"]]
    warning = {"warning": f"Already contested when it was made: {', '.join(weak)}."} if weak else {}
    return {"standing": standing, "changes": changes, **warning}


def _described(case: Case, decision: Record) -> Json:
    return {name: value for name, value in decision.as_json().items() if name != "status"} | judged(case, decision)


@writes
def record_decision(
    case: Case, decision: Text, basis: Basis | None = None, rationale: Text | None = None, snapshot: Name | None = None
) -> Json:
    """Record a decision and what it rests on. With no basis it is INDETERMINATE. With no snapshot, one is taken."""
    taken = snapshot_named(case, "snapshot", snapshot) if snapshot else take_snapshot(case, None)
    grounds = []
    for index, ground in enumerate(basis or []):
        item = case.item(f"basis.{index}", ground.id, *_KINDS)
        if item.number > (taken.data["last_claim"] if isinstance(item, Claim) else taken.number):
            raise CredenceError(f"basis.{index}: {item.id} is newer than the snapshot {taken.id}")
        state = _state(case, item)
        # What has come up since the snapshot was not weighed.
        known = [
            one
            for one in state["contested_by"]
            if int(one[1:]) <= (taken.data["last_claim"] if one[0] == "c" else taken.number)
        ]
        grounds.append({"id": item.id, "role": ground.role, **state, "contested_by": known})
    data = {"decision": decision, "rationale": rationale, "snapshot": taken.id, "basis": grounds}
    return {"decision": _described(case, case.records.add("decision", "recorded", data))}


@reads
def list_decisions(case: Case, limit: Limit = 50, offset: Offset = 0) -> Json:
    """Decisions, each CURRENT, STALE or INDETERMINATE."""
    found = [_described(case, one) for one in case.records.all("decision", limit, offset)]
    return {"decisions": found, "total": case.records.count("decision")}


@reads
def explain_decision(case: Case, decision: Name) -> Json:
    """A decision with its snapshot, and each part of its basis as it was and as it is."""
    found, grounds = case.record("decision", decision, "decision"), []
    for then in found.data["basis"]:
        item = case.by_id(then["id"])
        grounds.append(then | {"now": described(case, item) if isinstance(item, Claim) else item and item.as_json()})
    snapshot = case.by_id(found.data["snapshot"])
    return {"decision": _described(case, found) | {"basis": grounds}, "snapshot": snapshot and snapshot.as_json()}


@reads
def check_stale_decisions(case: Case) -> Json:
    """Decisions whose support went away, those with none, and those with an objection that has since closed."""
    found = [
        {"id": one.id, "decision": one.data["decision"], **judged(case, one)} for one in case.records.all("decision")
    ]
    return {
        "checked": len(found),
        "stale": [one for one in found if one["standing"] == STALE],
        "indeterminate": [one for one in found if one["standing"] == INDETERMINATE],
        "made_on_contested_support": [one for one in found if "warning" in one],
        "objections_closed": [one for one in found if any(part["change"] == _CLOSED for part in one["changes"])],
    }
