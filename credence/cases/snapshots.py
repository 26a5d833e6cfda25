"""A snapshot is a place in the log, so it costs the same in a case of any size."""

import json

from credence.cases.case import Case, reads, writes
from credence.cases.fields import Json, Limit, Name, Offset, Text
from credence.cases.records import PREFIXES, Record
from credence.store import events
from credence.store.claim import CONFIRMED, CORRECTED, DISMISSED, OPEN

_VERDICTS = {CONFIRMED: CONFIRMED, CORRECTED: CORRECTED, DISMISSED: DISMISSED, "reopened": OPEN}
_OF_THE_WORLD = set(PREFIXES) - {"snapshot", "decision", "hold"}


def _now(case: Case) -> Json:
    seq, head = events.head(case.registry.connection)
    (last_claim,) = case.sql("SELECT coalesce(max(number), 0) FROM claims").fetchone()
    config = case.records.one("config")
    place = {"seq": seq, "head": head, "last_claim": last_claim, "config_version": config and config.data["version"]}
    return place | {"snapshot_meta": case.snapshot_meta or None}


def take_snapshot(case: Case, label: str | None) -> Record:
    return case.records.add("snapshot", "taken", {"label": label, **_now(case)}, about=label)


def snapshot_named(case: Case, field: str, name: str) -> Record:
    """By id, or else the latest with this label."""
    labelled = [] if case.by_id(name) else case.records.all("snapshot", about=name)
    return labelled[-1] if labelled else case.record(field, name, "snapshot")


@writes
def create_snapshot(case: Case, label: Text | None = None) -> Json:
    """Mark the case as it is now, with the policy and model in use."""
    return {"snapshot": take_snapshot(case, label).as_json()}


@reads
def list_snapshots(case: Case, limit: Limit = 50, offset: Offset = 0) -> Json:
    """Snapshots, the oldest first."""
    return case.records.page("snapshot", "snapshots", limit, offset)


def _claim_status(history: list[events.Event], seq: int) -> object:
    told = (
        _VERDICTS.get(event.kind) or event.data.get("status")
        for event in history
        if event.seq <= seq and event.kind != "evidence"
    )
    return next(reversed(list(filter(None, told))), None)


def _changes(case: Case, start: int, end: int) -> list[Json]:
    changes, claims = dict[str, Json](), dict[int, None]()
    for kind, claim, text in case.sql("SELECT kind, claim, data FROM events WHERE seq > ? AND seq <= ?", start, end):
        if kind in _OF_THE_WORLD and (data := json.loads(text))["case"] == case.name:
            first = {"id": data["id"], "kind": kind, "before": data["was"]}
            changes.setdefault(data["id"], first)["after"] = data["status"]
        elif claim and kind != "evidence":
            claims[claim] = None
    found = []
    for claim in (one for number in claims for one in case.claims("number = ?", number)):
        history = events.of_claim(case.registry.connection, claim.number)
        before, after = _claim_status(history, start), _claim_status(history, end)
        found.append({"id": claim.id, "kind": "claim", "text": claim.quote, "before": before, "after": after})
    return [change for change in (*found, *changes.values()) if change["before"] != change["after"]]


@reads
def diff_snapshots(case: Case, before: Name, after: Name | None = None, limit: Limit = 100, offset: Offset = 0) -> Json:
    """What changed, in the world and in the agent, between two snapshots (by id or label) or since one."""
    first = snapshot_named(case, "before", before).data
    second = snapshot_named(case, "after", after).data if after else _now(case)
    old, new = first["snapshot_meta"] or {}, second["snapshot_meta"] or {}
    meta = {
        name: {"before": old.get(name), "after": new.get(name)} for name in old | new if old.get(name) != new.get(name)
    }
    result: Json = {"agent_changed": bool(meta) if old and new else None, "snapshot_meta": meta}
    result["config_changed"] = first["config_version"] != second["config_version"]
    if not (old and new):
        result["message"] = "A snapshot has no snapshot_meta, so whether the agent changed is unknown."
    if any(events.hash_at(case.registry.connection, one["seq"]) != one["head"] for one in (first, second)):
        return result | {"world_changed": None, "message": "The log no longer holds the history between them."}
    changes = _changes(case, *sorted((first["seq"], second["seq"])))
    if first["seq"] > second["seq"]:
        changes = [change | {"before": change["after"], "after": change["before"]} for change in changes]
    # Findings follow from the rules as well as from the world.
    is_changed = any(change["kind"] != "finding" for change in changes)
    return result | {"world_changed": is_changed, "changes": changes[offset : offset + limit], "total": len(changes)}
