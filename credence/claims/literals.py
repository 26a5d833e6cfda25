"""Numbers as files spell them: 5_000, 5e3, 5k, 0x1388, 250ms, 2 * 60 * 60."""

import re

from credence.claims.units import units_named

# Not inside a name or a longer number. A product, or a number with thousands separators, is one literal.
LITERAL = re.compile(r"[\d.](?<![\w.].)[\w.]{0,40}(?:(?:,(?=\d{3})| ?(?:\*\*?|/|<<) ?(?=\d))[\w.]{1,40}){0,8}", re.A)

_TYPE_SUFFIXES = {"", "f", "d", "l", "u", "n", "m", "x", "r", "ul", "ull", "ll", "st", "nd", "rd", "th", "c"}
_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6}
_CONVERSIONS = {"1", "7", "24", "60", "100", "365", "1000", "1024", "3600", "86400"}

Reading = tuple[str, set[str], bool]
"""A number, the units that its suffix may mean, and whether it is only a part of the literal."""


def number_key(number: float) -> str:
    return f"{number:.15g}" if number == number // 1 else f"{number:.10g}"


def _number(written: str) -> tuple[float, str] | None:
    """Its amount and its suffix."""
    written = written.rstrip(".")
    try:
        if written[:2] in ("0x", "0X", "0b", "0o"):
            return float(int(written.rstrip("uUlL"), 0)), ""
        if written[-3:] in ("u16", "u32", "u64", "i16", "i32", "i64", "f32", "f64"):
            written = written[:-3]
        digits = written.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.")
        return float(digits.replace(",", "")), written[len(digits) :].lstrip("_")
    except ValueError:
        return None


def _single(written: str, is_part: bool) -> list[Reading]:
    amount, suffix = _number(written) or (0, "?")
    units = units_named(suffix.lstrip("."))
    found: list[Reading] = [(number_key(amount * _SCALES[suffix]), set(), is_part)] if suffix in _SCALES else []
    if suffix.lower() in _TYPE_SUFFIXES or suffix.startswith("."):
        # 30d may be days, or a double.
        return [*found, (number_key(amount), units if len(suffix) > 1 else units and units | {""}, is_part)]
    return [*found, (number_key(amount), units, is_part)] if units else found


def _product(factors: list[str]) -> float | None:
    total = 1.0
    for factor in factors:
        for index, term in enumerate(factor.split("/")):
            base, _, power = term.partition("^")
            number, shift = _number(base.partition("<<")[0]), base.partition("<<")[2]
            if not number or not all(part.isdecimal() and len(part) < 3 for part in (power or "1", shift or "0")):
                return None
            try:
                amount = number[0] ** int(power or 1) * 2 ** int(shift or 0)
                total = total / amount if index else total * amount
            except ArithmeticError:
                return None
    return total


def readings(literal: str) -> list[Reading]:
    if literal.isdecimal():
        return [(literal.lstrip("0") or "0", set(), False)]
    tight = literal.replace(" ", "").replace("**", "^")
    factors = tight.replace("/", "*").replace("^", "*").replace("<<", "*").split("*")
    if len(factors) > 1:
        total = _product(tight.split("*"))
        parts = [reading for factor in factors for reading in _single(factor, True)]
        # In 5 * 60 the 60 only converts; in 60 * 1000 it may be the value.
        parts = [part for index, part in enumerate(parts) if not index or part[0] not in _CONVERSIONS]
        return parts if total is None else [(number_key(total), set(), False), *parts]
    if "," in tight or ".." in tight:
        listed = tight.replace("..", ",").split(",")
        is_one = "," in tight and _single(tight, False)
        return is_one + _listed(listed) if is_one else [one for item in listed for one in _single(item, False)]
    return _single(tight, False)


def _listed(groups: list[str]) -> list[Reading]:
    """100,200 may be two numbers; 5,000 is not."""
    return [] if any(group.startswith("0") for group in groups) else [one for g in groups for one in _single(g, True)]
