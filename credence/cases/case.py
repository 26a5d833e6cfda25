"""One case, as a tool sees it during one call."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from credence.cases.config import Config, stored_config
from credence.cases.fields import STRENGTH, Json
from credence.cases.judge import Judge
from credence.cases.records import PREFIXES, Record, Records
from credence.errors import CredenceError
from credence.store.claim import COLUMNS, OPEN, Claim
from credence.store.registry import PERSON, Registry

Function = TypeVar("Function", bound=Callable[..., Json])

TOOLS: dict[str, tuple[Callable[..., Json], bool]] = {}
"""Each tool, and whether it writes. Its signature is its schema, and its docstring its description."""
WHOLE_CASE = ""
"""In place of an entity, for a claim about the case itself."""
_KINDS = {prefix: kind for kind, prefix in PREFIXES.items()} | {"c": "claim"}
_ID = re.compile(r"([a-z])(\d{1,15})")


def reads(function: Function) -> Function:
    TOOLS[function.__name__] = function, False
    return function


def writes(function: Function) -> Function:
    TOOLS[function.__name__] = function, True
    return function


def is_person(actor: str) -> bool:
    return actor.partition(":")[0] == PERSON


def plain_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def status_of(claim: Claim) -> str:
    """A person's word comes before anything that an agent recorded."""
    return claim.status if claim.status != OPEN else claim.level or OPEN


def stands(claim: Claim) -> bool:
    return status_of(claim) in STRENGTH


@dataclass
class Case:
    registry: Registry
    name: str
    actor: str
    snapshot_meta: Json
    judge: Judge | None
    opened_findings: list[Record] = field(default_factory=list)

    @cached_property
    def records(self) -> Records:
        return Records(self.registry.connection, self.name, self.actor)

    @cached_property
    def config(self) -> Config:
        stored = self.records.one("config")
        return stored_config(stored.data["config"] if stored else "{}")

    @property
    def phase(self) -> str | None:
        own = self.records.one("case")
        return (
            own.data["phase"]
            if own and own.data["phase"] in self.config.phases
            else next(iter(self.config.phases), None)
        )

    def known_phase(self, phase: str | None) -> str | None:
        if phase and phase not in self.config.phases:
            raise CredenceError(
                f"phase: “{phase}” is not one of this case's ({', '.join(self.config.phases) or 'none'})"
            )
        return phase

    def sql(self, query: str, *parameters: object) -> Any:
        return self.registry.connection.execute(query, parameters)

    def claims(self, condition: str = "1", *parameters: object) -> list[Claim]:
        query = f"SELECT {COLUMNS} FROM claims WHERE case_id = ? AND {condition}"
        return [Claim(*row) for row in self.sql(query, self.name, *parameters)]

    def claims_on(self, entity: str, key: str) -> list[Claim]:
        return self.claims("entity = ? AND key = ?", entity, key)

    def standing_on(self, entity: str, key: str) -> list[Claim]:
        return list(filter(stands, self.claims_on(entity, key)))

    def by_id(self, reference: str) -> Claim | Record | None:
        """What was merged leads to what it was merged into."""
        parts = _ID.fullmatch(reference.lower())
        if not parts or parts[1] not in _KINDS:
            return None
        if parts[1] == "c":
            return next(iter(self.claims("number = ?", int(parts[2]))), None)
        record = self.records.one(_KINDS[parts[1]], number=int(parts[2]))
        while record and record.status == "merged":
            record = self.records.one(record.kind, number=int(record.data["merged_into"][1:]))
        return record

    def item(self, field: str, reference: str, *kinds: str) -> Claim | Record:
        found = self.by_id(reference)
        if not found or ("claim" if isinstance(found, Claim) else found.kind) not in kinds:
            raise CredenceError(f"{field}: there is no {' or '.join(kinds)} “{reference}” in the case “{self.name}”")
        return found

    def record(self, field: str, reference: str, kind: str) -> Record:
        found = self.item(field, reference, kind)
        assert isinstance(found, Record)
        return found

    def entities_named(self, name: str, entity_type: str | None = None) -> list[Record]:
        aliases = self.records.all("alias", about=plain_name(name))
        found = [self.record("name", alias.data["entity"], "entity") for alias in aliases]
        return list({one.id: one for one in found if entity_type in (None, one.data["type"])}.values())

    def entity(self, field: str, reference: str) -> Record:
        """By id, by name or alias, or as type:name."""
        by_id, (entity_type, _, name) = self.by_id(reference), reference.partition(":")
        found = self.entities_named(reference) or self.entities_named(name, entity_type.lower())
        if isinstance(by_id, Record) and by_id.kind == "entity" and (reference.islower() or not found):
            return by_id
        if not found:
            raise CredenceError(
                f"{field}: there is no entity “{reference}” in “{self.name}”; resolve_entity creates one"
            )
        if found[1:]:
            options = ", ".join(f"{one.id} ({one.data['type']})" for one in found)
            raise CredenceError(f"{field}: “{reference}” may be {options}; give the id")
        return found[0]

    def entity_id(self, reference: str | None) -> str:
        return self.entity("entity", reference).id if reference else WHOLE_CASE
