"""Keeping findings and expectations true to the claims, one key of one entity at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from credence.cases.case import WHOLE_CASE, Case, stands, status_of
from credence.cases.fields import SEVERITIES, Json, as_answer, as_text, is_same
from credence.cases.records import Record
from credence.store import events
from credence.store.claim import Claim

CONTRADICTION = "contradiction"
_CAUGHT_UP = "recomputed"
_UNSEEN = f"""SELECT DISTINCT claim FROM events WHERE kind IN ('confirmed', 'corrected', 'dismissed', 'reopened')
    AND seq > (SELECT coalesce(max(seq), 0) FROM events WHERE kind = '{_CAUGHT_UP}')"""


@dataclass(frozen=True)
class Due:
    """A finding that should be open."""

    kind: str
    message: str
    claims: Sequence[Claim | Record]
    severity: str = "medium"
    phase: str | None = None
    evidence: tuple[str, ...] = ()


def slot(entity: str, key: str) -> str:
    return f"{entity} {key}"


def evidence_for(case: Case, item: Claim | Record) -> list[Record]:
    return case.records.all("evidence", about=item.id)


def against(evidence: list[Record]) -> tuple[str, ...]:
    return tuple(one.id for one in evidence if one.data["stance"] == "contradicts")


def shown_value(claim: Claim) -> str:
    return "none found" if claim.value is None else as_text(claim.value)


def rivals(case: Case, claim: Claim, standing: list[Claim]) -> list[Claim]:
    """An absence conflicts with a value even where a key may have several."""
    is_single = not case.config.spec(claim.key).multiple

    def differs(other: Claim) -> bool:
        return (other.value is None) != (claim.value is None) or (is_single and not is_same(other.value, claim.value))

    return list(filter(differs, standing))


def _contradictions(case: Case, claim: Claim) -> list[Record]:
    return case.records.all("finding", about=CONTRADICTION, status="open", citing=claim.id)


def doubts_about(case: Case, item: Claim | Record) -> list[str]:
    """The ids of the claims, the evidence and the judge's findings that speak against it."""
    others: list[Claim | Record] = []
    if isinstance(item, Claim):
        others += rivals(case, item, case.standing_on(item.entity, item.key)) if item.key else []
        others += _contradictions(case, item)
    return [*(other.id for other in others), *against(evidence_for(case, item))]


def _of_evidence(case: Case, claim: Claim) -> Iterator[Due]:
    evidence = evidence_for(case, claim)
    if opposed := against(evidence):
        message = f"Evidence contradicts {claim.id}: {claim.quote}"
        yield Due(f"contradicted {claim.id}", message, [claim], "high", evidence=opposed)
    if status_of(claim) == "verified" and not evidence:
        yield Due(f"unsupported {claim.id}", f"{claim.id} is called verified, with no evidence: {claim.quote}", [claim])


def _of_key(case: Case, entity: str, key: str, standing: list[Claim]) -> Iterator[Due]:
    subject = case.record("entity", entity, "entity").data if entity else {"name": "The case", "type": None}
    if standing and rivals(case, standing[0], standing):
        values = ", ".join(f"{shown_value(claim)[:200]} ({claim.id})" for claim in standing[:10])
        yield Due("conflict", f"{subject['name']} has conflicting values for {key}: {values}", standing, "high")
    for claim in standing:
        yield from _of_evidence(case, claim)
    for rule in case.config.engine.about(key, subject["type"]):
        excuses = case.standing_on(entity, rule.unless) if rule.unless else []
        if excuses and all(as_answer(one.value) == "true" and not doubts_about(case, one) for one in excuses):
            continue
        verdicts = {claim: rule.is_met_by(claim.value) for claim in standing}
        if met := [claim for claim, is_met in verdicts.items() if is_met]:
            yield Due(f"rule {rule.id}", f"{subject['name']}: {rule.message}", met, rule.severity, rule.phase)
        if unknown := [claim for claim, is_met in verdicts.items() if is_met is None]:
            message = f"{subject['name']}: the rule {rule.id} could not be checked, as {key} is not a number"
            yield Due(f"unchecked {rule.id}", message, unknown, rule.severity, rule.phase)


def open_finding(case: Case, about: str, due: Due, entity: str, key: str) -> Record:
    """A dismissal covers the claims and evidence that the finding had then, and no new ones."""
    name, kind, rank = f"{about}\n{due.kind}", due.kind.partition(" "), SEVERITIES.index(due.severity)
    cited = [*(claim.id for claim in due.claims), *due.evidence]
    data: Json = {"kind": kind[0], "message": due.message, "severity": due.severity, "cites": cited}
    data |= {"entity": entity or None, "key": key or None} | ({"rule": kind[2]} if kind[0] == "rule" else {})
    phase, finding = due.phase or case.config.spec(key).phase or "", case.records.one("finding", name=name)
    if not finding:
        finding = case.records.add("finding", "open", data, name=name, about=about, phase=phase, rank=rank)
    elif finding.status == "dismissed" and set(cited) <= set(finding.data["cites"]):
        return finding
    elif (finding.status, finding.phase, finding.data | data) != ("open", phase, finding.data):
        finding = case.records.change(replace(finding, phase=phase, rank=rank), "open", **data)
    case.opened_findings.append(finding)
    return finding


def _settle(case: Case, about: str, dues: list[Due], entity: str, key: str) -> None:
    wanted = {open_finding(case, about, due, entity, key).number for due in dues}
    for finding in case.records.all("finding", about=about, status="open"):
        if finding.number not in wanted:
            case.records.change(finding, "resolved")


def recompute_key(case: Case, entity: str, changed_key: str) -> None:
    for key in sorted(case.config.engine.keys_affected_by(changed_key)):
        standing = case.standing_on(entity, key)
        _settle(case, slot(entity, key), list(_of_key(case, entity, key, standing)), entity, key)
        for expected in case.records.all("expectation", about=slot(entity, key)):
            wanted = expected.data["value"]
            valued = (claim for claim in standing if claim.value is not None)
            met_by = next((one.id for one in valued if wanted is None or is_same(one.value, wanted)), None)
            if met_by != expected.data["met_by"]:
                case.records.change(expected, "met" if met_by else "pending", met_by=met_by)


def recompute_claim(case: Case, claim: Claim) -> None:
    if claim.key:
        recompute_key(case, claim.entity, claim.key)
    else:
        _settle(case, claim.id, list(_of_evidence(case, claim)) if stands(claim) else [], WHOLE_CASE, "")
    for finding in () if stands(claim) else _contradictions(case, claim):
        case.records.change(finding, "resolved")


def recompute_record(case: Case, item: Record) -> None:
    """For a relation or an obligation."""
    opposed = against(evidence_for(case, item)) if item.status in ("active", "done") else ()
    due = Due("contradicted", f"Evidence contradicts the {item.kind} {item.id}.", [item], "high", evidence=opposed)
    _settle(case, item.id, [due] if opposed else [], WHOLE_CASE, "")


def recompute_all(case: Case) -> None:
    for entity, key in case.sql(
        "SELECT DISTINCT entity, key FROM claims WHERE case_id = ? AND key > ''", case.name
    ).fetchall():
        recompute_key(case, entity, key)


def is_behind(case: Case) -> bool:
    return bool(case.sql(_UNSEEN).fetchone())


def catch_up(case: Case) -> None:
    """A person's verdicts come through the guard, which knows nothing of findings. The log tells which are new."""
    numbers = [number for (number,) in case.sql(_UNSEEN)]
    for number in numbers:
        claim = case.registry.get(str(number))
        recompute_claim(replace(case, name=claim.case_id, opened_findings=[]), claim)
    if numbers:
        events.append(case.registry.connection, case.actor, _CAUGHT_UP, None, {"claims": len(numbers)})
