"""Values in text, whatever their spelling: 5,000 = 5000 = 5k, "twelve months" = "12-month"."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from credence.claims.sentences import Span

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ONES = {word: n for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_SCALES = {"hundred": 100, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_SAME_UNIT = {
    alias: names.split()[0]
    for names in (
        "% percent pct",
        "s sec second",
        "ms millisecond",
        "min minute",
        "h hr hour",
        "wk week",
        "mo month",
        "yr year",
        "kg kilo kilogram",
        "km kilometre kilometer",
        "m metre meter",
        "mb megabyte",
        "gb gig gigabyte",
        "tb terabyte",
    )
    for alias in names.split()
}
_TOKEN = re.compile(
    rf"""(?P<dotted>\d+(?:\.\d+){{2,}})
    | (?: (?P<digits>\d{{1,3}}(?:[,_]\d{{3}})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)?) (?:(?:st|nd|rd|th)\b)?
        | \b(?P<tens>{"|".join(_TENS)})(?:[- ](?P<units>{"|".join(list(_ONES)[1:10])}))?\b
        | \b(?P<ones>{"|".join(_ONES)})\b
      ) (?: (?P<short_scale>k|(?-i:M)|bn)\b | [ ](?P<scale>hundred|thousand|million|billion)\b )?
    | [^\W\d_]+ | %""",
    re.I | re.X,
)
_WORD = re.compile(r"\w+(?:[./-]\w+)*")
_IDENTIFIER = re.compile(r"_|^[A-Za-z][A-Za-z-]*\d|[a-z][A-Z]|[a-z]{2}\.[a-z]{2}")


class Token(NamedTuple):
    """A word or number in its canonical spelling."""

    text: str
    span: Span
    is_number: bool


def _canonical_number(match: re.Match[str]) -> str | None:
    if match["dotted"]:
        return match["dotted"]
    if match["digits"]:
        number = Decimal(re.sub("[,_]", "", match["digits"]))
    elif match["tens"] or match["ones"]:
        word = (match["units"] or match["ones"] or "").casefold()
        number = Decimal(_TENS.get((match["tens"] or "").casefold(), 0) + _ONES.get(word, 0))
    else:
        return None
    if scale := match["short_scale"] or match["scale"]:
        number *= _SCALES.get(scale.casefold(), 1)
    written = f"{number:f}"
    return written.rstrip("0").rstrip(".") if "." in written else written


def tokens(text: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(text):
        number = _canonical_number(match)
        word = match[0].lower()
        word = word.removesuffix("s") if len(word) > 2 else word
        found.append(Token(number or _SAME_UNIT.get(word, word), Span(*match.span()), number is not None))
    return found


def numbers(text: str) -> set[str]:
    return {token.text for token in tokens(text) if token.is_number}


def mentions(spellings: Iterable[str], text_tokens: Sequence[Token]) -> list[Span]:
    """Where any of the spellings stands in a text, in order."""
    words = [token.text for token in text_tokens]
    found = set()
    for spelling in spellings:
        wanted = [token.text for token in tokens(spelling)]
        for index, word in enumerate(words if wanted else ()):
            if word == wanted[0] and words[index : index + len(wanted)] == wanted:
                found.add(Span(text_tokens[index].span.start, text_tokens[index + len(wanted) - 1].span.end))
    return sorted(found)


def states(spellings: Iterable[str], text: str) -> bool:
    return bool(mentions(spellings, tokens(text)))


def identifiers(text: str) -> list[str]:
    """Names that must be exact: snake_case, camelCase, file.ext, ES256."""
    return [word for word in _WORD.findall(text) if _IDENTIFIER.search(word)]
