"""Claims and absences. They are the guard's claims, with an entity and a key."""

import json
from typing import Annotated, Literal, Unpack

from pydantic import Field

from credence.cases.case import Case, is_person, reads, stands, status_of, writes
from credence.cases.evidence import Evidence, attach, may_support, require_fresh_support
from credence.cases.fields import (
    ANY_CASE,
    STRENGTH,
    Json,
    Key,
    Level,
    Limit,
    Name,
    Offset,
    Standing,
    Text,
    Value,
    as_number,
    as_text,
    is_same,
)
from credence.cases.recompute import doubts_about, evidence_for, recompute_claim, recompute_record
from credence.claims.statement import Statement
from credence.errors import CredenceError
from credence.guard.reading import read_prompt, statement_of
from credence.store import events
from credence.store.claim import CONFIRMED, CORRECTED, DEFAULT_CASE, OPEN, Claim, Place, timestamp

Entity = Annotated[Name | None, Field(description="An entity's id or name. Left out: the case itself.")]

INVALIDATED = "invalidated"
_MOST_VALUES = 1000
# As its turn, so that a person's "I checked that" is not taken to mean it.
_NEVER_SAID = -100
_STATUS = f"iif(status = '{OPEN}', coalesce(level, status), status)"


def described(case: Case, claim: Claim) -> Json:
    history = events.of_claim(case.registry.connection, claim.number)
    asserted = [event for event in history if event.kind == "asserted"]
    reasons = [event.data["reason"] for event in history if event.kind == INVALIDATED]
    return {
        "id": claim.id,
        "status": status_of(claim),
        "entity": claim.entity or None,
        "key": claim.key or None,
        "value": claim.value if claim.key else ", ".join(claim.values) or None,
        "absent": bool(claim.key) and claim.value is None,
        "text": claim.quote,
        "asserted_by": list(dict.fromkeys(event.data["asserted_by"] for event in asserted)) or [claim.speaker],
        "evidence": [one.as_json() for one in evidence_for(case, claim)],
        "contested_by": doubts_about(case, claim) if stands(claim) else [],
        "recorded_at": timestamp(claim.created),
        **({"invalidated_for": reasons} if reasons else {}),
        **({"replaced_by": f"c{claim.replaced_by}"} if claim.replaced_by else {}),
    }


def _statement(case: Case, entity: str, key: str, value: object) -> Statement:
    """In the default case the guard reads it as it would a prompt, so that the gate knows its figure."""
    name = case.record("entity", entity, "entity").data["name"] if entity else ""
    subject, text = f"{name} {key.replace('_', ' ')}".strip(), "none found" if value is None else as_text(value)
    quote, values = f"{subject}: {text}", [] if value is None else [text]
    statement = Statement(quote, subject, values, "ghost", None, "other", case.actor, {}, {})
    if case.name == DEFAULT_CASE and values and not isinstance(value, bool):
        sentences = read_prompt(f"{subject} is {text}")
        for index, sentence in enumerate(sentences):
            for read in (statement_of(sentences, index, mention) for mention in sentence.mentions):
                if read.values[0] in text:
                    statement.forms, statement.kind = statement.forms | read.forms, read.kind
                    statement.terms |= read.terms
    return Statement(**statement.fields())  # type: ignore[arg-type]


def _check_type(case: Case, key: str, value: object) -> None:
    if as_text(value).casefold() in ("unknown", "tbd", "?"):
        raise CredenceError("value: leave an unknown key missing, or use record_expectation or record_absence")
    wanted = case.config.spec(key).type
    is_right = {"number": as_number(value) is not None, "boolean": as_text(value) in ("true", "false"), "any": True}
    if not is_right[wanted]:
        raise CredenceError(f"value: the ontology says that {key} is a {wanted}, and {json.dumps(value)} is not")


def _set_level(case: Case, claim: Claim, level: str | None, event: str, **data: object) -> None:
    claim.level = level
    case.sql("UPDATE claims SET level = ? WHERE number = ?", level, claim.number)
    case.registry.log(case.actor, event, claim, case=case.name, status=status_of(claim), **data)


def _assert(case: Case, entity: str, key: str, value: object, level: str, by: str | None, evidence: Evidence) -> Json:
    known = case.claims_on(entity, key)
    twins = [one for one in known if is_same(one.value, value)]
    claim = max(twins, key=stands, default=None)
    if sum(map(stands, known)) >= _MOST_VALUES and not claim:
        raise CredenceError(f"key: {key} has {_MOST_VALUES:,} values, which is the limit; use more entities or keys")
    place = Place(case.name, entity, key, value, level)
    claim = claim or case.registry.add(_statement(case, entity, key, value), _NEVER_SAID, place=place)
    if status_of(claim) == INVALIDATED:
        require_fresh_support(case, claim, evidence, described(case, claim).get("invalidated_for", ["?"])[-1])
    if evidence:
        attach(case, claim, evidence)
    if level == "verified" and (found := evidence_for(case, claim)) and not any(map(may_support, found)):
        raise CredenceError("status: it cannot be verified, as all of its evidence contradicts it or is only cited")
    # Saying it again with less certainty takes nothing away: that is what invalidate_claim is for.
    strongest = max(claim.level or level, level, key=lambda name: STRENGTH.get(name, -1))
    _set_level(case, claim, strongest, "asserted", asserted_by=by or case.actor, entity=entity, key=key, value=value)
    recompute_claim(case, claim)
    return {"claim": described(case, claim), "created": not twins}


@writes
def record_claim(
    case: Case,
    key: Key,
    value: Value,
    entity: Entity = None,
    status: Level = "reported",
    asserted_by: Name | None = None,
    **evidence: Unpack[Evidence],
) -> Json:
    """Record that an entity's key has a value, with evidence if there is any.

    The same fact again is the same claim, with one more attribution. Another value opens a conflict finding.
    Verified is refused when all the evidence contradicts the claim or is only cited. Only a person can confirm.
    """
    _check_type(case, key, value)
    return _assert(case, case.entity_id(entity), key, value, status, asserted_by, evidence)


@writes
def record_absence(
    case: Case,
    key: Key,
    entity: Entity = None,
    status: Level = "reported",
    asserted_by: Name | None = None,
    **evidence: Unpack[Evidence],
) -> Json:
    """Record that you looked for a key, and there is none. The evidence says where you looked."""
    return _assert(case, case.entity_id(entity), key, None, status, asserted_by, evidence)


@writes
def invalidate_claim(case: Case, claim: Name, reason: Text) -> Json:
    """Withdraw a claim or a relation, by its id. It stays in the record, and the gate still blocks its value."""
    item = case.item("claim", claim, "claim", "relation")
    if not isinstance(item, Claim):
        recompute_record(case, case.records.change(item, INVALIDATED, reason=reason))
        return {"relation": item.as_json()}
    if item.status == CONFIRMED:
        if not is_person(case.actor):
            raise CredenceError(f"claim: a person confirmed {item.id}; add evidence that contradicts it, and ask them")
        case.registry.set_status(item, CORRECTED, reason)
    _set_level(case, item, INVALIDATED, INVALIDATED, reason=reason)
    recompute_claim(case, item)
    return {"claim": described(case, item)}


@reads
def list_claims(
    case: Case,
    entity: Name | None = None,
    key: Key | None = None,
    min_status: Standing | None = None,
    show: Annotated[Literal["standing", "all"], ANY_CASE] = "standing",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """Claims with their evidence. `show` all adds those that were invalidated, corrected or dismissed."""
    filters = {"entity": case.entity_id(entity) if entity else None, "key": key}
    terms = [f"{column} = ?" for column, wanted in filters.items() if wanted]
    parameters = [wanted for wanted in filters.values() if wanted]
    if min_status or show == "standing":
        wanted = [name for name, strength in STRENGTH.items() if strength >= STRENGTH[min_status or OPEN]]
        terms.append(f"{_STATUS} IN ({', '.join('?' * len(wanted))})")
        parameters += wanted
    where = " AND ".join(terms) or "1"
    (total,) = case.sql(f"SELECT count(*) FROM claims WHERE case_id = ? AND {where}", case.name, *parameters).fetchone()
    found = case.claims(f"{where} ORDER BY number LIMIT ? OFFSET ?", *parameters, limit, offset)
    return {"claims": [described(case, claim) for claim in found], "total": total}


def claim_counts(case: Case) -> dict[str, int]:
    return dict(case.sql(f"SELECT {_STATUS}, count(*) FROM claims WHERE case_id = ? GROUP BY 1", case.name))
