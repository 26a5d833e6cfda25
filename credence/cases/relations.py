"""Relations between entities, and expectations of claims that are still to come."""

import json
from typing import Unpack

from credence.cases.case import Case, reads, writes
from credence.cases.claims import Entity
from credence.cases.evidence import Evidence, attach, require_fresh_support
from credence.cases.fields import Deadline, Json, Key, Limit, Name, Offset, Text, Value, as_text
from credence.cases.recompute import recompute_key, recompute_record, slot
from credence.cases.records import Record


def relation_name(data: Json) -> str:
    return json.dumps([data["subject"], data["predicate"], data["object"]])


def relations_of(case: Case, entity: str) -> list[Record]:
    found = case.records.all("relation", status=["active", "invalidated"], citing=entity)
    return [one for one in found if entity in (one.data["subject"], one.data["object"])]


@writes
def record_relation(
    case: Case,
    subject: Name,
    predicate: Key,
    object: Name,
    asserted_by: Name | None = None,
    **evidence: Unpack[Evidence],
) -> Json:
    """Relate two entities. A predicate that the ontology does not have is accepted, and marked so."""
    data: Json = {"subject": case.entity("subject", subject).id, "predicate": predicate}
    data |= {
        "object": case.entity("object", object).id,
        "known_predicate": predicate in case.config.ontology.predicates,
    }
    name, by = relation_name(data), asserted_by or case.actor
    if known := case.records.one("relation", name=name):
        if known.status == "invalidated":
            require_fresh_support(case, known, evidence, known.data["reason"])
        relation = case.records.change(
            known, "active", asserted_by=list(dict.fromkeys([*known.data["asserted_by"], by]))
        )
    else:
        relation = case.records.add("relation", "active", data | {"asserted_by": [by]}, name=name)
    if evidence:
        attach(case, relation, evidence)
    recompute_record(case, relation)
    return {"relation": relation.as_json(), "created": not known}


@reads
def list_relations(
    case: Case, entity: Name | None = None, predicate: Key | None = None, limit: Limit = 50, offset: Offset = 0
) -> Json:
    """Relations that stand, with the entity at either end."""
    found = relations_of(case, case.entity_id(entity)) if entity else case.records.all("relation", status="active")
    found = [one for one in found if one.status == "active" and predicate in (None, one.data["predicate"])]
    return {"relations": [one.as_json() for one in found[offset : offset + limit]], "total": len(found)}


@writes
def record_expectation(
    case: Case,
    key: Key,
    entity: Entity = None,
    value: Value | None = None,
    description: Text | None = None,
    due: Deadline | None = None,
    phase: Key | None = None,
) -> Json:
    """Note that a key should get a value, or this very value. It is pending until a claim meets it."""
    owner = case.entity_id(entity)
    name = json.dumps([owner, key, None if value is None else as_text(value)])
    data: Json = {"entity": owner or None, "key": key, "value": value, "description": description}
    data |= {"due": due and due.isoformat(), "met_by": None}
    phase = case.known_phase(phase) or case.config.spec(key).phase
    if known := case.records.one("expectation", name=name):
        known.phase = phase or known.phase
        expected = case.records.change(known, **{field: new for field, new in data.items() if new is not None})
    else:
        expected = case.records.add("expectation", "pending", data, name=name, about=slot(owner, key), phase=phase)
    recompute_key(case, owner, key)
    return {"expectation": case.record("id", expected.id, "expectation").as_json()}
