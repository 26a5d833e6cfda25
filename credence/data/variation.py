"""Variations of a source, so that a model has to read values and statuses instead of remembering them."""

import re
from collections.abc import Callable
from random import Random
from typing import Any

from pydantic import ValidationError

from credence.claims.values import numbers, tokens
from credence.data.corpus import Source

# Leaves alone the digits of names, versions, times, dates and ranges.
_QUANTITY = re.compile(r"(?<![\w.,:/-])(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0(?=\.\d))(?:\.\d+)?(?![\w]|[.,:/-]\d)")
# A number after a capitalised word or "port" is usually a name: HTTP 429, Python 3.11.
_NAMED = re.compile(r"(?:[\w,] [A-Z]\w*|\b[A-Z]{2,}|\b(?i:port|version|error|status|code)) $")
# Hours, days of the month, minutes and percentages stay possible.
_CEILINGS = (12, 24, 28, 31, 60, 100)
_NOT_TEXT = ("id", "role", "status")


def _rewritten(source: Source, rewrite: Callable[[str], str]) -> dict[str, Any]:
    def walk(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: value if key in _NOT_TEXT else walk(value) for key, value in node.items()}
        if isinstance(node, list | tuple):
            return [walk(item) for item in node]
        return rewrite(node) if isinstance(node, str) else node

    record: dict[str, Any] = walk(source.model_dump())
    return record


def _if_still_valid(record: dict[str, Any], source: Source) -> Source:
    """Not every source allows every change: one that breaks a quote is not made."""
    try:
        return Source.model_validate(record)
    except ValidationError:
        return source


def flip_status(source: Source, rng: Random) -> Source:
    """Rewrite one passage as annotated, so that one claim has the opposite status."""
    flips = [(index, claim.flip) for index, claim in enumerate(source.claims) if claim.flip]
    if not flips:
        return source
    index, flip = rng.choice(flips)
    if source.text.count(flip.find) != 1:
        return source
    record = source.model_dump()
    for message in record["messages"]:
        message["content"] = message["content"].replace(flip.find, flip.replace)
    status = "certain" if source.claims[index].in_doubt else "uncertain"
    record["claims"][index].update(status=status, quote=flip.quote, flip=None, superseded=None)
    return _if_still_valid(record, source)


def quantities(text: str) -> list[str]:
    return _QUANTITY.findall(text)


def _amount(written: str) -> float:
    return float(written.replace(",", ""))


def nearby_quantity(written: str, rng: Random, low: float = 0, high: float = float("inf")) -> str:
    """Another number between `low` and `high`, as round as this one; or this one, if there is none."""
    amount, decimals = _amount(written), len(written.partition(".")[2])
    zeros = len(str(int(amount))) - len(str(int(amount)).rstrip("0"))
    step = 10.0**-decimals if decimals else 10 ** max(0, zeros - 1) * (5 if zeros else 1)
    ceiling = next((limit for limit in _CEILINGS if amount <= limit), high)
    options = [amount + step * offset for offset in range(-9, 10) if offset]
    options = [new for new in options if low < new < high and new <= ceiling and new != 1]
    return f"{rng.choice(options):{',' if ',' in written else ''}.{decimals}f}" if options else written


def vary_values(source: Source, rng: Random) -> Source:
    """Change the claims' quantities everywhere at once. They keep their order, so "3 of 14" stays possible."""
    text = source.text
    words, written = tokens(text), quantities(text)
    amounts = {_amount(number) for number in numbers(text) if number.count(".") < 2}
    named = {match[0] for match in _QUANTITY.finditer(text) if _NAMED.search(text[: match.start()][-30:])}
    changes: dict[str, str] = {}
    for old in dict.fromkeys(figure for claim in source.claims for figure in quantities(claim.values[0])):
        amount = _amount(old)
        # A number that is also spelled another way, or is part of a name, could only be changed in part.
        respelled = sum(word.text in numbers(old) for word in words if word.is_number) != written.count(old)
        is_year = re.fullmatch(r"(19|20)\d\d", old)
        if old in named or is_year or amount in (0, 1) or respelled:
            continue
        low = max((other for other in amounts if other < amount), default=0)
        high = min((other for other in amounts if other > amount), default=float("inf"))
        changes[old] = nearby_quantity(old, rng, max(low, amount / 2), min(high, amount * 2))
        amounts.add(_amount(changes[old]))
    record = _rewritten(source, lambda said: _QUANTITY.sub(lambda match: changes.get(match[0], match[0]), said))
    for claim, before in zip(record["claims"], source.claims, strict=True):
        if claim["values"][0] != before.values[0]:
            current = numbers(claim["values"][0])
            claim["values"] = [spelling for spelling in claim["values"] if numbers(spelling) == current]
    return _if_still_valid(record, source)
