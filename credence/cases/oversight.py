"""Holds, intervention points and limits. None refuses a write: the record must go on while the work is stopped."""

from typing import Annotated

from pydantic import Field

from credence.cases.case import Case, is_person, reads, writes
from credence.cases.fields import Json, Key, Name, Text
from credence.errors import CredenceError
from credence.store.claim import timestamp

_MAIN_LOOP = "main"


def holds(case: Case) -> list[Json]:
    found = case.records.all("hold", status="held")
    return [
        {"id": one.id, "by": one.actor, "since": timestamp(one.created), "why": one.data["reason"]} for one in found
    ]


def _points(case: Case) -> dict[str, Json]:
    declared = {str(one.name): one.data for one in case.records.all("point")}
    points = declared | {name: point.model_dump() for name, point in case.config.intervention_points.items()}
    return {
        name: {"point": name, **data, "times_cited": case.records.count("hold", about=name)}
        for name, data in points.items()
    }


def _limits(case: Case) -> list[Json]:
    limits = []
    for limit in case.records.all("limit"):
        most, counter = limit.data["max_iterations"], case.records.one("iterations", name=limit.name)
        state: Json = {"state": "unreported"}
        if counter:
            state = {
                "state": "exceeded" if counter.data["count"] > most else "within",
                "used": f"{counter.data['count']}/{most}",
            }
        limits.append({"loop": limit.name, "max_iterations": most, **state})
    return limits


def blockers(case: Case) -> list[Json]:
    found = [
        {"reason": "held", "message": f"Held by {one['by']} since {one['since']}: {one['why']}", **one}
        for one in holds(case)
    ]
    for limit in _limits(case):
        if limit["state"] != "within":
            what = f"is exceeded ({limit['used']})" if "used" in limit else "has had no iteration reported"
            found.append(
                {"reason": f"limit_{limit['state']}", "message": f"The limit on “{limit['loop']}” {what}.", **limit}
            )
    for point in _points(case).values():
        if point["required"] and not point["times_cited"]:
            message = f"No hold has cited the required point “{point['point']}”: {point['description']}"
            found.append({"reason": "required_point_not_cited", "message": message, "point": point["point"]})
    return found


@writes
def hold_case(case: Case, reason: Text, point: Key | None = None) -> Json:
    """Stop the work until it is released. The hold shows on every answer, and refuses no ledger write."""
    if point and point not in (known := _points(case)):
        raise CredenceError(f"point: “{point}” is not one of this case's ({', '.join(known) or 'none'})")
    return {"hold": case.records.add("hold", "held", {"reason": reason, "point": point}, about=point).as_json()}


@writes
def release_case(case: Case, reason: Text, hold: Name | None = None) -> Json:
    """Release one hold, or all of them. Nothing is erased. A person's hold can be released only by a person."""
    found = [case.record("hold", hold, "hold")] if hold else case.records.all("hold", status="held")
    if not found or found[0].status != "held":
        raise CredenceError(f"hold: {hold or f'the case “{case.name}”'} is not held")
    if theirs := [one for one in found if is_person(one.actor) and not is_person(case.actor)]:
        raise CredenceError(f"hold: {theirs[0].id} is a person's; they release it with `credence case release`")
    released = [case.records.change(one, "released", released_by=case.actor, release_reason=reason) for one in found]
    return {"released": [one.as_json() for one in released]}


@reads
def oversight_status(case: Case) -> Json:
    """Each blocker, who held the case and since when, the limits, and how often the work has been stopped."""
    history = [one.as_json() for one in case.records.all("hold")]
    return {"blockers": blockers(case), "limits": _limits(case), "stops": len(history), "hold_history": history}


@writes
def declare_intervention_point(case: Case, point: Key, description: Text, required: bool = False) -> Json:
    """Name a moment at which a person may step in. A required one is a blocker until a hold cites it."""
    if point in _points(case):
        raise CredenceError(f"point: “{point}” is already declared")
    case.records.add("point", "declared", {"description": description, "required": required}, name=point, about=point)
    return {"point": _points(case)[point]}


@reads
def list_intervention_points(case: Case) -> Json:
    """The configured and declared points, and how often a hold has cited each."""
    return {"points": list(_points(case).values())}


@writes
def set_autonomy_limit(
    case: Case, max_iterations: Annotated[int, Field(ge=1, le=10**9)], loop: Key = _MAIN_LOOP
) -> Json:
    """How many iterations a loop may take in all. A person's limit can be changed only by a person."""
    data: Json = {"max_iterations": max_iterations, "set_by": case.actor}
    if not (known := case.records.one("limit", name=loop)):
        case.records.add("limit", "set", data | {"loop": loop}, name=loop)
    elif is_person(known.data["set_by"]) and not is_person(case.actor):
        raise CredenceError(f"loop: a person set the limit on “{loop}”, and only a person can change it")
    else:
        case.records.change(known, **data)
    return {"limits": _limits(case)}


@writes
def record_iteration(case: Case, note: Text | None = None, loop: Key = _MAIN_LOOP) -> Json:
    """Count one iteration of a loop against its limit."""
    if counter := case.records.one("iterations", name=loop):
        case.records.change(counter, count=counter.data["count"] + 1, note=note)
    else:
        counter = case.records.add("iterations", "counted", {"loop": loop, "count": 1, "note": note}, name=loop)
    limit = next((one for one in _limits(case) if one["loop"] == loop), {"state": "no limit is set"})
    return {"iterations": counter.data["count"], "limit": limit}
