"""Opening a case, and seeing it whole."""

from collections import Counter
from dataclasses import replace

from credence.cases.case import Case, reads, status_of, writes
from credence.cases.claims import claim_counts
from credence.cases.decisions import judged
from credence.cases.fields import STRENGTH, Json, Key, Limit, Name, Offset, Standing, Text
from credence.cases.oversight import holds
from credence.cases.recompute import doubts_about, evidence_for
from credence.errors import CredenceError
from credence.store.claim import CONFIRMED, DEFAULT_CASE

_IN_INDEX = 10


@writes
def open_case(case: Case, title: Text | None = None, phase: Key | None = None) -> Json:
    """Create the case that `case` names, or change its title or the phase that it is in."""
    data, known = {"title": title, "phase": case.known_phase(phase)}, case.records.one("case")
    if not known:
        known = case.records.add("case", "open", data)
        return {"title": title, "phase": case.phase, "created": True}
    if news := {name: new for name, new in data.items() if new not in (None, known.data[name])}:
        case.records.change(known, **news)
    return {"title": known.data["title"], "phase": case.phase, "created": False}


def case_names(case: Case) -> list[str]:
    names = case.sql("SELECT json_extract(data, '$.case') FROM events WHERE kind = 'case' ORDER BY seq")
    return list(dict.fromkeys([DEFAULT_CASE, *(name for (name,) in names)]))


@reads
def get_index(case: Case) -> Json:
    """A short overview of the case. Start here."""
    own, records = case.records.one("case"), case.records
    return {
        "title": own and own.data["title"],
        "phase": case.phase,
        "entities": records.count("entity", status="active"),
        "first_entities": {one.id: one.data["name"] for one in records.all("entity", _IN_INDEX, status="active")},
        "claims": claim_counts(case),
        "relations": records.count("relation", status="active"),
        "open_findings": records.count("finding", status="open"),
        "open_obligations": records.count("obligation", status=["open", "in_progress", "blocked"]),
        "pending_expectations": records.count("expectation", status="pending"),
        "decisions": dict(Counter(judged(case, one)["standing"] for one in records.all("decision"))),
        "views": list(case.config.views),
        "cases": case_names(case),
        "held_cases": [name for name in case_names(case) if holds(replace(case, name=name))],
    }


def _cell(case: Case, entity: str, key: str) -> Json:
    claims = case.standing_on(entity, key)
    state = "missing" if not claims else "absent" if claims[0].value is None else "known"
    return {
        "state": "contested" if any(doubts_about(case, claim) for claim in claims) else state,
        "claims": [{"id": claim.id, "value": claim.value, "status": status_of(claim)} for claim in claims],
    }


@reads
def get_matrix(case: Case, view: Name, limit: Limit = 50, offset: Offset = 0) -> Json:
    """A configured view of entities by keys. A cell is known, absent (looked, and none), contested or missing."""
    if not (wanted := case.config.views.get(view)):
        raise CredenceError(f"view: “{view}” is not one of this case's ({', '.join(case.config.views) or 'none'})")
    which: Json = {"about": wanted.entity_type, "status": "active"}
    rows = [
        {"entity": one.id, "name": one.data["name"], "cells": {key: _cell(case, one.id, key) for key in wanted.keys}}
        for one in case.records.all("entity", limit, offset, **which)
    ]
    return {"keys": wanted.keys, "rows": rows, "total": case.records.count("entity", **which)}


def _gap(case: Case, entity: str, key: str, least: str) -> str | None:
    cell = _cell(case, entity, key)
    if cell["state"] in ("missing", "contested"):
        return str(cell["state"])
    strong = [one for one in case.standing_on(entity, key) if STRENGTH[status_of(one)] >= STRENGTH[least]]
    if strong and least == "verified" and not any(one.status == CONFIRMED or evidence_for(case, one) for one in strong):
        return "called verified, with no evidence"
    return None if strong else f"below {least}"


@reads
def check_coverage(
    case: Case, entity: Name | None = None, min_status: Standing = "assumed", limit: Limit = 50, offset: Offset = 0
) -> Json:
    """Which keys that the ontology asks for have no claim of at least `min_status`. It is advice, and blocks nothing.

    A contested key is not covered. An absence is.
    """
    types = case.config.ontology.entity_types
    entities = [case.entity("entity", entity)] if entity else case.records.all("entity", status="active")
    wanted = [(one, key) for one in entities for key in types.get(one.data["type"], ())]
    if not wanted:
        return {"covered": None, "message": "Unknown: the ontology asks for no key of any entity here."}
    gaps = [
        {"entity": one.id, "name": one.data["name"], "key": key, "reason": reason}
        for one, key in wanted
        if (reason := _gap(case, one.id, key, min_status))
    ]
    unknown = [one.id for one in entities if one.data["type"] not in types]
    return {
        "covered": False if gaps else None if unknown else True,
        "gaps": gaps[offset : offset + limit],
        "total": len(gaps),
        "entities_of_unknown_type": unknown[:limit],
    }
