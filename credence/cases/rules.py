"""Rules as data. Each looks at one key of one entity, so a write recomputes only what it touched."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, model_validator

from credence.cases.fields import ANY_CASE, Key, Name, Severity, Text, Value, as_answer, as_number
from credence.files import validate

_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Rule(BaseModel, extra="forbid"):
    """Opens a finding when a claim on `key` compares so with `value`, unless the key `unless` is true."""

    id: Name
    message: Text
    key: Key
    op: Annotated[Literal["<", "<=", ">", ">=", "==", "!=", "absent"], ANY_CASE] = "=="
    value: Value | None = None
    unless: Key | None = None
    entity_type: Key | None = None
    severity: Severity = "medium"
    phase: Key | None = None

    @model_validator(mode="after")
    def _has_its_value(self) -> Self:
        if self.op != "absent" and self.value is None:
            raise ValueError(f"the op “{self.op}” needs a value")
        if self.op in _ORDERS and as_number(self.value) is None:
            raise ValueError(f"the op “{self.op}” needs a number")
        return self

    def is_met_by(self, value: object) -> bool | None:
        """None if it cannot be told. A `value` of None is an absence."""
        if self.op == "absent" or value is None:
            return self.op == "absent" and value is None
        if self.op not in _ORDERS:
            return (as_answer(value) == as_answer(self.value)) == (self.op == "==")
        number, bound = as_number(value), as_number(self.value)
        return None if number is None or bound is None else _ORDERS[self.op](number, bound)


class RulesEngine:
    def __init__(self, rules: Iterable[Rule | Mapping[str, Any]] = ()) -> None:
        self.rules = [validate(Rule, rule, f"rules.{index}") for index, rule in enumerate(rules)]

    def about(self, key: str, entity_type: str | None) -> list[Rule]:
        return [rule for rule in self.rules if rule.key == key and rule.entity_type in (None, entity_type)]

    def keys_affected_by(self, key: str) -> set[str]:
        return {key, *(rule.key for rule in self.rules if rule.unless == key)}
