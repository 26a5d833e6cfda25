"""Values in text, whatever their spelling: 5,000 = 5000 = 5k, "twelve months" = "12-month"."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from credence.claims.sentences import Span

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ONES = {word: n for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
NUMBER_WORDS = (*_ONES, *_TENS)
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
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_UNIT_STEPS = (("s", 60, "min"), ("min", 60, "h"), ("h", 24, "day"), ("day", 7, "wk"), ("mo", 12, "yr"))
_TOKEN = re.compile(
    rf"""(?P<dotted>\d+(?:\.\d+){{2,}})
    | (?: (?P<digits>\d{{1,3}}(?:[,_]\d{{3}})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)?) (?:(?:st|nd|rd|th)\b)?
        | \b(?P<tens>{"|".join(_TENS)})(?:[- ](?P<units>{"|".join(list(_ONES)[1:10])}))?\b
        | \b(?P<ones>{"|".join(_ONES)})\b
      ) (?: (?P<short_scale>k|(?-i:M)|bn)\b | [ ](?P<scale>hundred|thousand|million|billion)\b )?
    | [ap]\.m\b | [^\W\d_]+ | %""",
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


# Checking many summaries of one conversation reads the same sentences and spellings again and again.
@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[Token, ...]:
    found = []
    for match in _TOKEN.finditer(text):
        number = _canonical_number(match) if match.lastindex else None
        word = match[0].lower().replace(".", "")
        word = word.removesuffix("s") if len(word) > 2 else word
        found.append(Token(number or _SAME_UNIT.get(word, word), Span(*match.span()), number is not None))
    return tuple(found)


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


def respellings(value: str) -> list[str]:
    """The same date, time or duration put another way: 14:20 is 2:20 pm, and 14 days is 2 weeks."""
    if clock := re.fullmatch(r"(1[3-9]|2[0-3]):(\d\d)", value):
        return [f"{int(clock[1]) - 12}{'' if clock[2] == '00' else ':' + clock[2]} pm"]
    if date := re.fullmatch(r"(\d\d?) ([A-Z][a-z]+)|([A-Z][a-z]+) (\d\d?)", value):
        day, month = date[1] or date[4], date[2] or date[3]
        if month in _MONTHS.split("|"):
            return [spelling for name in (month, month[:3]) for spelling in (f"{day} {name}", f"{name} {day}")]
    if duration := re.fullmatch(r"(\d+) ?h ?(\d+) ?m", value):
        return [f"{duration[1]} hours {joint}{duration[2]}" for joint in ("", "and ")]
    words = [token.text for token in tokens(value)]
    if len(words) != 2 or not words[0].isdecimal() or len(words[0]) > 6:
        return []
    amount, unit = int(words[0]), words[1]
    larger = [f"{amount // n} {big}" for small, n, big in _UNIT_STEPS if unit == small and amount % n == 0]
    return larger + [f"{amount * n} {small}" for small, n, big in _UNIT_STEPS if unit == big]


def identifiers(text: str) -> list[str]:
    """Names that must be exact: snake_case, camelCase, file.ext, ES256."""
    return [word for word in _WORD.findall(text) if _IDENTIFIER.search(word)]
