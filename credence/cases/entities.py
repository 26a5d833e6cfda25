"""Entities: finding them, and making two into one."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from credence.cases.case import Case, plain_name, reads, writes
from credence.cases.claims import described
from credence.cases.fields import Json, Key, Limit, Name, Offset
from credence.cases.recompute import recompute_key, slot
from credence.cases.records import Record
from credence.cases.relations import relation_name, relations_of
from credence.errors import CredenceError
from credence.store.claim import Claim

_UNTYPED = "thing"


def _call(case: Case, entity: Record, names: list[str]) -> None:
    for name in names:
        owners = case.entities_named(name, entity.data["type"])
        if owners and owners[0].id != entity.id:
            raise CredenceError(f"aliases: “{name}” already names {owners[0].id}; if they are one, use merge_entities")
        if not owners:
            case.records.add("alias", "active", {"name": name, "entity": entity.id}, about=plain_name(name))
    aliases = list(dict.fromkeys(name for name in entity.data["aliases"] + names if name != entity.data["name"]))
    if aliases != entity.data["aliases"]:
        case.records.change(entity, aliases=aliases)


@writes
def resolve_entity(
    case: Case, name: Name, type: Key | None = None, aliases: Annotated[list[Name], Field(max_length=100)] | None = None
) -> Json:
    """Find an entity by its name or an alias, in any letter case, or create it. One with no type takes this one."""
    prefix, _, rest = name.partition(":")
    found = case.entities_named(name, type) or case.entities_named(rest, prefix.lower())
    if type and not found and (found := case.entities_named(name, _UNTYPED)):
        found = [case.records.change(replace(found[0], about=type), type=type)]
        for key in sorted({claim.key for claim in case.claims("entity = ?", found[0].id)}):
            recompute_key(case, found[0].id, key)
    if found[1:]:
        raise CredenceError(f"type: give one, as “{name}” may be a {' or a '.join(one.data['type'] for one in found)}")
    data = {"name": name, "type": type or _UNTYPED, "aliases": []}
    entity = found[0] if found else case.records.add("entity", "active", data, about=type or _UNTYPED)
    _call(case, entity, [name] * (not found) + (aliases or []))
    return {"entity": entity.as_json(), "created": not found}


@reads
def search_entities(
    case: Case, query: Name | None = None, type: Key | None = None, limit: Limit = 50, offset: Offset = 0
) -> Json:
    """Entities whose name or an alias contains the query."""
    if not query:
        return case.records.page("entity", "entities", limit, offset, about=type, status="active")
    named = (
        "SELECT json_extract(data, '$.entity') FROM records WHERE case_id = ? AND kind = 'alias' AND instr(about, ?)"
    )
    entities = (case.record("query", one, "entity") for (one,) in case.sql(named, case.name, plain_name(query)))
    found = list({one.id: one for one in entities if type in (None, one.data["type"])}.values())
    return {"entities": [one.as_json() for one in found[offset : offset + limit]], "total": len(found)}


def _move_relations(case: Case, old: str, new: str) -> None:
    for relation in relations_of(case, old):
        ends = {end: new for end in ("subject", "object") if relation.data[end] == old}
        name = relation_name(relation.data | ends)
        if twin := case.records.one("relation", name=name):
            by = list(dict.fromkeys(twin.data["asserted_by"] + relation.data["asserted_by"]))
            case.records.change(twin, "active" if relation.status == "active" else None, asserted_by=by)
            case.records.change(replace(relation, name=None), "merged", merged_into=twin.id)
        else:
            case.records.change(replace(relation, name=name), **ends)


@writes
def merge_entities(case: Case, keep: Name, merge: Name) -> Json:
    """Make two entities one. Claims, relations and expectations move to `keep`, and old references still resolve."""
    kept, merged = case.entity("keep", keep), case.entity("merge", merge)
    if kept.id == merged.id:
        return {"entity": kept.as_json(), "claims_moved": 0}
    if merged.data["type"] not in (kept.data["type"], _UNTYPED):
        raise CredenceError(f"merge: {merged.id} is a {merged.data['type']}, and {kept.id} a {kept.data['type']}")
    claims = case.claims("entity = ?", merged.id)
    case.sql("UPDATE claims SET entity = ? WHERE case_id = ? AND entity = ?", kept.id, case.name, merged.id)
    _move_relations(case, merged.id, kept.id)
    keys = {claim.key for claim in claims}
    for expected in case.records.all("expectation"):
        if expected.data["entity"] == merged.id:
            keys.add(expected.data["key"])
            case.records.change(replace(expected, name=None, about=slot(kept.id, expected.data["key"])), entity=kept.id)
    case.records.change(merged, "merged", merged_into=kept.id)
    _call(case, kept, [merged.data["name"], *merged.data["aliases"]])
    for key in sorted(keys):
        _move_findings(case, merged.id, kept.id, key)
        recompute_key(case, kept.id, key)
    return {"entity": kept.as_json(), "claims_moved": len(claims)}


def _move_findings(case: Case, old: str, new: str, key: str) -> None:
    """They keep their ids, so that a decision which cites one does not take the merge for its end."""
    for finding in case.records.all("finding", about=slot(old, key), status=["open", "dismissed", "resolved"]):
        name = slot(new, key) + (finding.name or "").removeprefix(slot(old, key))
        if twin := case.records.one("finding", name=name):
            case.records.change(replace(finding, name=None), "merged", merged_into=twin.id)
        else:
            case.records.change(replace(finding, name=name, about=slot(new, key)), entity=new)


@reads
def resolve_ref(case: Case, ref: Name) -> Json:
    """Whatever an id or an entity's name refers to, following merges."""
    item = case.by_id(ref) or case.entity("ref", ref)
    if isinstance(item, Claim):
        return {"kind": "claim", "item": described(case, item)}
    return {"kind": item.kind, "item": item.as_json()}
