"""The types that tools and configuration share, and their limits."""

import re
from datetime import date, datetime
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from credence.claims.secrets import holds_a_key

Json = dict[str, Any]


def _without_keys(text: str) -> str:
    if holds_a_key(text):
        raise ValueError("it holds a key or token, and the log can never forget; leave that out")
    return text


def _lower(given: object) -> object:
    return given.strip().lower() if isinstance(given, str) else given


def _as_key(given: object) -> object:
    return re.sub(r"[\s-]+", "_", given.strip().lower()) if isinstance(given, str) else given


def _scalar(given: object) -> object:
    if not isinstance(given, str | int | float):
        raise ValueError("give text, a number, true or false")
    return given


def _moment(given: object) -> object:
    if isinstance(given, str) and not re.match(r"\d{4}-\d\d-\d\d", given):
        raise ValueError("write it as YYYY-MM-DD, with a time if need be")
    return given


_SAFE, ANY_CASE = AfterValidator(_without_keys), BeforeValidator(_lower)
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000), _SAFE]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300), _SAFE]
# "Uptime SLA" and "uptime_sla" are one key.
Key = Annotated[Name, BeforeValidator(_as_key)]
Whole = Annotated[int, Field(strict=True, ge=-(2**63), lt=2**63)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Value = Annotated[Text | Whole | Number | Annotated[bool, Field(strict=True)], BeforeValidator(_scalar)]
Deadline = Annotated[
    date | datetime, Field(description="YYYY-MM-DD, with a time if need be."), BeforeValidator(_moment)
]
Limit = Annotated[int, Field(ge=1, le=1000)]
Offset = Annotated[int, Field(ge=0, lt=2**62)]

_Levels = Literal["assumed", "inferred", "reported", "verified"]
_Severities = Literal["high", "medium", "low"]
Level = Annotated[_Levels, ANY_CASE]
Severity = Annotated[_Severities, ANY_CASE]
Standing = Annotated[Literal[_Levels, "confirmed"], ANY_CASE]
SEVERITIES = get_args(_Severities)
# The statuses of a claim that stands, weakest first. A claim from the conversation starts as "unconfirmed".
STRENGTH = {"unconfirmed": 0, **{name: rank for rank, name in enumerate((*get_args(_Levels), "confirmed"))}}


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())


def as_answer(value: object) -> str:
    """For rules: in any letter case, and with yes and no as true and false."""
    text = as_text(value).casefold()
    return {"yes": "true", "no": "false"}.get(text, text)


def is_same(first: object, second: object) -> bool:
    """50, 50.0 and "50" are one value. None is an absence."""
    return (first is None, as_text(first)) == (second is None, as_text(second))


def as_number(value: object) -> float | None:
    text = as_text(value)
    return float(text) if re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?", text) else None
