"""A case's ontology, rules, views, phases and intervention points: one TOML or YAML file."""

import tomllib
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, model_validator

from credence.cases.fields import ANY_CASE, Key, Name, Text
from credence.cases.rules import Rule, RulesEngine
from credence.errors import CredenceError
from credence.files import parse_yaml, read_text, validate


class KeySpec(BaseModel, extra="forbid"):
    type: Annotated[Literal["any", "number", "boolean"], ANY_CASE] = "any"
    multiple: bool = False
    """Several values are no conflict."""
    phase: Key | None = None


class Ontology(BaseModel, extra="forbid"):
    entity_types: dict[Key, list[Key]] = {}
    """Each with the keys that it should have."""
    keys: dict[Key, KeySpec] = {}
    predicates: list[Key] = []


class View(BaseModel, extra="forbid"):
    entity_type: Key | None = None
    keys: list[Key]


class Point(BaseModel, extra="forbid"):
    description: Text
    required: bool = False


class Config(BaseModel, extra="forbid"):
    ontology: Ontology = Ontology()
    rules: list[Rule] = []
    views: dict[Name, View] = {}
    phases: list[Key] = []
    intervention_points: dict[Key, Point] = {}

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        for phase in [rule.phase for rule in self.rules] + [spec.phase for spec in self.ontology.keys.values()]:
            if phase and phase not in self.phases:
                raise ValueError(f"the phase “{phase}” is not in phases")
        types = self.ontology.entity_types
        for wanted in [rule.entity_type for rule in self.rules] + [view.entity_type for view in self.views.values()]:
            if wanted and types and wanted not in types:
                raise ValueError(f"the entity type “{wanted}” is not in ontology.entity_types")
        if len({rule.id for rule in self.rules}) < len(self.rules):
            raise ValueError("two rules have the same id")
        return self

    @cached_property
    def engine(self) -> RulesEngine:
        return RulesEngine(self.rules)

    def spec(self, key: str) -> KeySpec:
        return self.ontology.keys.get(key) or _ANY


_ANY = KeySpec()
stored_config = lru_cache(16)(Config.model_validate_json)


def read_config(path: Path) -> Config:
    if not path.is_file():
        raise CredenceError(f"config: {path} does not exist")
    if path.suffix.lower() != ".toml":
        return validate(Config, parse_yaml(read_text(path), str(path)), str(path))
    try:
        return validate(Config, tomllib.loads(read_text(path)), str(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CredenceError(f"{path}: not valid TOML ({error})") from error
