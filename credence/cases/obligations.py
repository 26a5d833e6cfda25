"""Work that someone owes."""

from typing import Annotated, Literal, Unpack

from credence.cases.case import Case, reads, writes
from credence.cases.evidence import Evidence, attach, may_support
from credence.cases.fields import ANY_CASE, Deadline, Json, Key, Limit, Name, Offset, Text
from credence.cases.recompute import recompute_record
from credence.cases.records import Record
from credence.errors import CredenceError

UNFINISHED = ["open", "in_progress", "blocked"]
Status = Annotated[Literal["open", "in_progress", "blocked", "done", "cancelled"], ANY_CASE]


def _described(case: Case, obligation: Record) -> Json:
    return obligation.as_json() | {
        "evidence": [one.as_json() for one in case.records.all("evidence", about=obligation.id)]
    }


@writes
def open_obligation(
    case: Case,
    description: Text,
    entity: Name | None = None,
    owner: Name | None = None,
    due: Deadline | None = None,
    phase: Key | None = None,
) -> Json:
    """Record something that must be done."""
    data = {"description": description, "entity": case.entity_id(entity) or None, "owner": owner}
    data["due"] = due.isoformat() if due else None
    return {"obligation": _described(case, case.records.add("obligation", "open", data, phase=case.known_phase(phase)))}


@reads
def list_obligations(case: Case, status: Status | None = None, limit: Limit = 50, offset: Offset = 0) -> Json:
    """Obligations, with their evidence."""
    found = [_described(case, one) for one in case.records.all("obligation", limit, offset, status=status)]
    return {"obligations": found, "total": case.records.count("obligation", status=status)}


@writes
def transition_obligation(
    case: Case, obligation: Name, status: Status, reason: Text | None = None, **evidence: Unpack[Evidence]
) -> Json:
    """Change an obligation's status. Done needs evidence, given here or earlier; cancelled needs a reason."""
    found = case.record("obligation", obligation, "obligation")
    given = [attach(case, found, evidence)] if evidence else []
    # What showed it done before it was reopened does not show it done again.
    spent = found.data.get("spent_evidence", [])
    earlier = [one for one in case.records.all("evidence", about=found.id) if one.id not in spent]
    if status == "done" and not any(map(may_support, given + earlier)):
        raise CredenceError("status: done needs evidence that is not merely cited or against it; give uri or source")
    if status == "cancelled" and not reason:
        raise CredenceError("reason: say why it is cancelled")
    reopened = {"spent_evidence": spent + [one.id for one in earlier]} if found.status == "done" != status else {}
    recompute_record(case, case.records.change(found, status, reason=reason, **reopened))
    return {"obligation": _described(case, found)}
