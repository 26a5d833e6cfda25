"""The ways in. Methods, tool descriptors and MCP tools are all made from the one table of tools."""

import inspect
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, JsonValue, create_model

from credence.cases import audit, entities, findings, overview  # noqa: F401 (Importing them fills the table.)
from credence.cases.case import TOOLS, Case
from credence.cases.config import Config, read_config
from credence.cases.fields import ANY_CASE, Json, Name
from credence.cases.judge import Judge
from credence.cases.oversight import holds
from credence.cases.recompute import catch_up, is_behind, recompute_all
from credence.cases.rules import RulesEngine
from credence.errors import CredenceError
from credence.files import validate
from credence.store.claim import DEFAULT_CASE
from credence.store.location import configured_scope, store_path
from credence.store.registry import Registry

CaseName = Annotated[Name, ANY_CASE, Field(description="Default: the project's own.")]


class Result(dict[str, Any]):
    """A tool's answer. `str` gives the text for a model."""

    def __str__(self) -> str:
        if "text" not in self:
            return json.dumps(self, ensure_ascii=False)
        return "\n".join([self["text"], *(f"held: {json.dumps(hold)}" for hold in self.get("holds", ()))])


class _Identity(BaseModel):
    actor: Name
    snapshot_meta: dict[str, JsonValue]


@cache
def _arguments(name: str) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for parameter in list(inspect.signature(TOOLS[name][0]).parameters.values())[1:]:
        if parameter.kind is parameter.VAR_KEYWORD:
            flat = get_type_hints(get_args(parameter.annotation)[0], include_extras=True)
            fields |= {field: (kind, None) for field, kind in flat.items()}
        else:
            fields[parameter.name] = (
                parameter.annotation,
                ... if parameter.default is parameter.empty else parameter.default,
            )
    return create_model(name, __config__=ConfigDict(extra="forbid"), **fields, case=(CaseName, DEFAULT_CASE))


def _configure(case: Case, config: str) -> None:
    """A case keeps its configuration, so that a person's commands see the rules that the agent worked under."""
    if stored := case.records.one("config"):
        case.records.change(stored, config=config, version=stored.data["version"] + 1)
    else:
        case.records.add("config", "set", {"config": config, "version": 1})
    recompute_all(replace(case, opened_findings=[]))


class Ledger:
    """Where the cases are kept: by default in the project's store, beside the guard's claims."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = os.path.abspath(os.path.expanduser(path)) if path else store_path()  # noqa: PTH100, PTH111


class Credence:
    """Each tool is a method. A call is one transaction on its own connection, so threads and processes may share."""

    def __init__(self, ledger: Ledger, config: Config | None, actor: str, snapshot_meta: Json, judge: Judge | None):
        identity = validate(_Identity, {"actor": actor, "snapshot_meta": snapshot_meta}, "create_credence")
        self.ledger, self.actor, self.snapshot_meta, self.judge = ledger, identity.actor, identity.snapshot_meta, judge
        self._config = config.model_dump(mode="json", include=config.model_fields_set) if config else {}

    def __getattr__(self, name: str) -> Callable[..., Result]:
        if name not in TOOLS:
            raise AttributeError(f"the ledger has no tool “{name}”")

        def method(*values: object, **named: object) -> Result:
            placed = dict(zip(_arguments(name).model_fields, values, strict=False))
            if twice := placed.keys() & named.keys():
                raise CredenceError(f"{name}: {twice.pop()}: given twice")
            return self.call(name, placed | named)

        method.__doc__ = TOOLS[name][0].__doc__
        return method

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *TOOLS]

    def _new_config(self, case: Case) -> str | None:
        stored = case.records.one("config") if self._config else None
        old = json.loads(stored.data["config"]) if stored else {}
        if old | self._config == old:
            return None
        return validate(Config, old | self._config, "config").model_dump_json()

    @contextmanager
    def opened(
        self, name: str, *, writing: bool = False, may_be_new: bool = False, as_it_is: bool = False
    ) -> Iterator[Case]:
        with Registry(self.ledger.path, configured_scope(), create=writing) as registry, registry.connection:
            case = Case(registry, name.lower(), self.actor, self.snapshot_meta, self.judge)
            is_outdated = not as_it_is and not writing and (is_behind(case) or bool(self._new_config(case)))
            registry.connection.execute("BEGIN IMMEDIATE" if writing or is_outdated else "BEGIN")
            if case.name != DEFAULT_CASE and not may_be_new and not case.records.one("case"):
                known = ", ".join(overview.case_names(case))
                raise CredenceError(f"case: there is no case “{name}”, only {known}; open_case creates one")
            if writing or is_outdated:
                if config := self._new_config(case):
                    _configure(case, config)
                catch_up(case)
            yield case

    def call(self, name: str, arguments: Mapping[str, object] | None = None) -> Result:
        """An argument of None is one that was left out."""
        if name not in TOOLS or not isinstance(arguments, Mapping | None):
            raise CredenceError(f"{name}: {'the arguments must be an object' if name in TOOLS else 'no such tool'}")
        stated = {field: value for field, value in (arguments or {}).items() if value is not None}
        given, (function, writing) = validate(_arguments(name), stated, name), TOOLS[name]
        values = {field: getattr(given, field) for field in stated if field != "case"}
        # Checking the log must not add to it.
        modes = {"may_be_new": name == "open_case", "as_it_is": function is audit.verify_chain}
        with self.opened(vars(given)["case"], writing=writing, **modes) as case:
            try:
                result = Result(function(case, **values))
            except CredenceError as error:
                raise CredenceError(f"{name}: {error}") from error
            if writing and (opened := case.opened_findings):
                result["findings"] = list({one.id: one.as_json() for one in opened}.values())
            held = holds(case)
            result.update({"case": case.name, "held": bool(held)} | ({"holds": held} if held else {}))
            return result


def create_credence(
    *,
    config: str | Path | Mapping[str, Any] | None = None,
    ontology: Mapping[str, Any] | None = None,
    rules: RulesEngine | Iterable[Mapping[str, Any]] | None = None,
    views: Mapping[str, Any] | None = None,
    phases: Iterable[str] | None = None,
    intervention_points: Mapping[str, Any] | None = None,
    actor: str = "agent:library",
    snapshot_meta: Json | None = None,
    ledger: Ledger | str | Path | None = None,
    judge: Judge | None = None,
) -> Credence:
    """`config` is a whole file. The next five replace parts of it, or of the configuration that a case has."""
    parts = {"ontology": ontology, "views": views, "phases": phases, "intervention_points": intervention_points}
    given: Json = {name: part for name, part in parts.items() if part is not None}
    if rules is not None:
        given["rules"] = (rules if isinstance(rules, RulesEngine) else RulesEngine(rules)).rules
    if config is not None:
        given = (
            dict(read_config(Path(config)) if isinstance(config, str | Path) else validate(Config, config, "config"))
            | given
        )
    checked = validate(Config, given, "config") if given else None
    return Credence(
        ledger if isinstance(ledger, Ledger) else Ledger(ledger), checked, actor, snapshot_meta or {}, judge
    )


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    input_schema: Json
    handler: Callable[[Mapping[str, object]], Result]
    """Raises CredenceError, which names the field, for bad arguments."""
    read_only: bool


def _compact(schema: Any, *, is_fields: bool = False) -> Any:
    """Forty schemas go into every prompt, so they leave out titles, null and bounds on length."""
    if isinstance(schema, list):
        return list(map(_compact, schema))
    if not isinstance(schema, dict):
        return schema
    if is_fields:
        return {name: _compact(part) for name, part in schema.items()}
    dropped = ("title", "minLength", "maxLength", "exclusiveMaximum")
    kept = {
        name: _compact(part, is_fields=name in ("properties", "$defs"))
        for name, part in schema.items()
        if name not in dropped and part is not None
    }
    options = [option for option in kept.pop("anyOf", []) if option != {"type": "null"}]
    return kept | (options[0] if len(options) == 1 else {"anyOf": options} if options else {})


def build_tools(facade: Credence) -> list[Tool]:
    """For any agent loop."""
    return [
        Tool(
            name,
            inspect.getdoc(function) or "",
            _compact(_arguments(name).model_json_schema()),
            partial(facade.call, name),
            not writing,
        )
        for name, (function, writing) in TOOLS.items()
    ]
