"""Findings, and what to do next."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Annotated, Literal

from credence.cases.case import Case, is_person, reads, stands, writes
from credence.cases.decisions import STALE, judged
from credence.cases.fields import ANY_CASE, Json, Limit, Name, Offset, Text
from credence.cases.judge import Contradiction
from credence.cases.obligations import UNFINISHED
from credence.cases.oversight import blockers
from credence.cases.recompute import CONTRADICTION, Due, open_finding
from credence.cases.records import Record
from credence.errors import CredenceError
from credence.files import validate
from credence.store.claim import Claim

_MOST_JUDGED = 300
_STEPS = {"finding": ["open"], "obligation": UNFINISHED, "expectation": ["pending"]}


@reads
def list_findings(
    case: Case,
    status: Annotated[Literal["open", "resolved", "dismissed", "all"], ANY_CASE] = "open",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """Findings, the most severe first."""
    wanted = ["open", "resolved", "dismissed"] if status == "all" else status
    return case.records.page("finding", "findings", limit, offset, status=wanted)


@writes
def dismiss_finding(case: Case, finding: Name, reason: Text) -> Json:
    """Close a finding without changing its claims. It opens again if another claim or new evidence joins it."""
    found = case.record("finding", finding, "finding")
    if found.status != "open" and not (found.status == "dismissed" and is_person(case.actor)):
        raise CredenceError(f"finding: {found.id} is already {found.status}")
    dismissal = {"by": case.actor, "reason": reason, "is_a_persons_label": is_person(case.actor)}
    return {"finding": case.records.change(found, "dismissed", last_dismissal=dismissal).as_json()}


def _judge(case: Case, claims: list[Claim]) -> list[Contradiction]:
    assert case.judge
    shown = [
        {"id": claim.id, "key": claim.key, "value": claim.value if claim.key else claim.values, "text": claim.quote}
        for claim in claims
    ]
    if not isinstance(answer := case.judge(shown), Sequence):
        raise CredenceError(f"the judge must return a list of contradictions, not {type(answer).__name__}")
    found = [validate(Contradiction, one, "the judge's answer") for one in answer]
    known = {claim.id for claim in claims}
    if wrong := [one.claims for one in found if not known.issuperset(one.claims) or len(set(one.claims)) < 2]:
        raise CredenceError(f"the judge named {', '.join(wrong[0])}, which are not two of the claims that it was shown")
    return found


@writes
def scan_contradictions(case: Case, entity: Name | None = None, limit: Limit = 20, offset: Offset = 0) -> Json:
    """Have a judge look for contradictions across an entity's keys. Without `entity`, `limit` entities are scanned."""
    if not case.judge:
        return {
            "scanned": False,
            "message": "No judge is configured, so nothing is known of contradictions across keys.",
        }
    claims = case.claims("entity = ?", case.entity_id(entity)) if entity else case.claims("1 ORDER BY entity, key")
    groups = [list(group) for _, group in groupby(filter(stands, claims), lambda claim: claim.entity)]
    groups = [group for group in groups if group[1:]]
    chosen = [group for group in groups[offset : offset + limit] if len(group) <= _MOST_JUDGED]
    too_large = [group[0].entity or None for group in groups[offset : offset + limit] if len(group) > _MOST_JUDGED]
    # A model may take minutes, and other writers must not wait for it.
    case.registry.connection.commit()
    verdicts = [one for group in chosen for one in _judge(case, group)]
    case.registry.writing()
    found = []
    for verdict in verdicts:
        cited = [claim for name in sorted(set(verdict.claims)) for claim in case.claims("number = ?", int(name[1:]))]
        if all(map(stands, cited)):
            due = Due(" ".join([CONTRADICTION, *(claim.id for claim in cited)]), verdict.reason, cited, "high")
            found.append(open_finding(case, CONTRADICTION, due, cited[0].entity, "").as_json())
    unscanned = {"entities_not_scanned": len(groups) - len(chosen), "too_many_claims": too_large}
    return {"scanned": True, "entities_scanned": len(chosen), **unscanned, "contradictions": found}


def _is_past(due: str) -> bool:
    return datetime.fromisoformat(due if "T" in due else f"{due}T23:59:59").astimezone() < datetime.now().astimezone()


def _step(record: Record) -> Json:
    due = record.data.get("due")
    return {"step": record.kind, **record.as_json(), **({"overdue": _is_past(due)} if due else {})}


@reads
def next_steps(case: Case, limit: Limit = 20) -> Json:
    """Oversight blockers first; then findings, obligations and expectations, up to `limit` of each.

    Those of a later phase are listed apart, and so is any of the latest decisions that has gone stale.
    """
    phases, phase = case.config.phases, case.phase
    later = phases[phases.index(phase) + 1 :] if phase else []
    steps: Json = {"steps": [{"step": "blocker", **one} for one in blockers(case)], "later": []}
    totals = {"steps": len(steps["steps"]), "later": 0}
    for kind, statuses in _STEPS.items():
        # Also those of a phase that the configuration no longer has.
        now = [one for one in case.records.phases(kind, statuses) if one not in later]
        for group, wanted in (("steps", now), ("later", later)):
            if wanted:
                steps[group] += map(_step, case.records.all(kind, limit, status=statuses, phase=wanted))
                totals[group] += case.records.count(kind, status=statuses, phase=wanted)
    older = max(0, case.records.count("decision") - limit)
    stale = [one.id for one in case.records.all("decision", limit, older) if judged(case, one)["standing"] == STALE]
    decisions = {"stale_decisions": stale, "older_decisions_not_checked": older}
    return {"phase": phase, **steps, "total": totals["steps"], "total_later": totals["later"], **decisions}
