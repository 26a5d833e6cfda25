"""Sources, and what each says of a claim or an obligation."""

import json
from typing import Annotated, Literal, TypedDict, Unpack

from pydantic import Field

from credence.cases.case import Case, writes
from credence.cases.fields import ANY_CASE, Json, Key, Name, Number, Text
from credence.cases.recompute import evidence_for, recompute_claim, recompute_record
from credence.cases.records import Record
from credence.errors import CredenceError
from credence.store.claim import Claim

_STANCES = (
    "supports; contradicts; or cited, which means that the source was consulted or is mentioned, and is not offered "
    "as support. Left out, it stays unstated."
)


class Evidence(TypedDict, total=False):
    source: Annotated[Name, Field(description="The id of a source, in place of source_kind and uri.")]
    source_kind: Annotated[Key, Field(description="Such as document, web, tool or person.")]
    uri: Text
    page: Annotated[int, Field(ge=1, le=10**9)]
    box: Annotated[list[Number], Field(min_length=4, max_length=4, description="On the page: x0, y0, x1, y1.")]
    excerpt: Text
    stance: Annotated[Literal["supports", "contradicts", "cited"], ANY_CASE, Field(description=_STANCES)]


def may_support(evidence: Record) -> bool:
    return evidence.data["stance"] not in ("contradicts", "cited")


def _source(case: Case, kind: str | None, uri: str | None) -> Record:
    name = json.dumps(uri or [kind])
    known = case.records.one("source", name=name)
    return known or case.records.add("source", "recorded", {"source_kind": kind, "uri": uri}, name=name)


def attach(case: Case, target: Claim | Record, given: Evidence) -> Record:
    if "uri" in given or {"source_kind", "excerpt"} <= given.keys():
        if "source" in given:
            raise CredenceError("source: give either it, or source_kind and uri")
        source = _source(case, given.get("source_kind"), given.get("uri"))
    elif "source" in given:
        source = case.record("source", given["source"], "source")
    else:
        raise CredenceError("uri: evidence needs a source; give uri, or source, or source_kind with an excerpt")
    data: Json = {"for": target.id, "source": source.id, "source_kind": source.data["source_kind"]}
    data |= {"uri": source.data["uri"], "stance": given.get("stance", "unstated")}
    data |= {name: value for name, value in given.items() if name in ("page", "box", "excerpt")}
    name, claim = json.dumps([case.actor, data], sort_keys=True), target.number if isinstance(target, Claim) else None
    known = case.records.one("evidence", name=name)
    return known or case.records.add("evidence", "recorded", data, name=name, about=target.id, claim=claim)


def require_fresh_support(case: Case, item: Claim | Record, given: Evidence, reason: object) -> None:
    """Reading an old document again must not bring back what was withdrawn, and the decisions that rested on it."""
    sources = {one.data["source"] for one in evidence_for(case, item)}
    if not given or not may_support(new := attach(case, item, given)) or new.data["source"] in sources:
        raise CredenceError(f"uri: {item.id} was invalidated (“{reason}”); it takes a new source to stand again")


@writes
def add_source(case: Case, uri: Text, source_kind: Key | None = None, title: Text | None = None) -> Json:
    """Record a document, page or other source. One URI is one source."""
    source = _source(case, source_kind, uri)
    news = {
        name: new
        for name, new in (("title", title), ("source_kind", source_kind))
        if new not in (None, source.data.get(name))
    }
    return {"source": (case.records.change(source, **news) if news else source).as_json()}


@writes
def add_evidence(case: Case, target: Name, **evidence: Unpack[Evidence]) -> Json:
    """Attach evidence to a claim, relation or obligation, by id. It is shown to the person, and never clears the gate.

    The stance is supports, contradicts or cited. Cited means that the source was consulted or is mentioned, and is
    not offered as support. A stance that is left out stays unstated.
    """
    item = case.item("target", target, "claim", "relation", "obligation")
    attached = attach(case, item, evidence)
    if isinstance(item, Claim):
        recompute_claim(case, item)
    else:
        recompute_record(case, item)
    return {"evidence": attached.as_json()}
