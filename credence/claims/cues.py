"""Cues: the figures, dates and identifiers of a text. The summariser's prompt lists them, so it is trained on these."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from credence.claims.sentences import Span, clauses, sentences
from credence.claims.values import NUMBER_WORDS

_IN_WORDS = "|".join(word for word in NUMBER_WORDS if word not in ("zero", "one"))
_CALENDAR = (
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    "|january|february|march|april|june|july|august|september|october|november|december"
)
_NO_UNIT = "and|or|but|so|is|was|in|on|at|of|for|to|the|a|i|it|as|with|from|by|if|that|which|then|now"
_NAME = r"\w{1,60}(?:[.:/-]\w{1,60}|,\d{3}){0,12}"
_CUE = re.compile(
    rf"""(?<!\w)(?:
        [$£€¥]?(?:\d[\d,.]{{0,20}}(?<![,.])|(?i:{_IN_WORDS})(?:-[a-z]+)?)(?![\w%]|[.,:/-]\w)
            (?:[ ](?:of|in|to|out[ ]of)[ ]\d+(?:[.,]\d+)*\b)?    # "3 of 14" is one cue
            (?:[ ](?!(?i:{_NO_UNIT}|{_IN_WORDS})\b)[^\W\d_]+\b)?  # a bare number takes its unit
      | (?i:{_CALENDAR})\b
      | [$£€¥]?(?P<name>{_NAME})%?
    )""",
    re.X,
)
_WORD_START = re.compile(r"(?<!\S)\S")
_JOINING_WORD = re.compile(r"^(?:(?:and|but|so|while|though|also|then),? )+", re.I)
_LEAD_WORDS, _LEAD_CHARACTERS, _FEWEST_WORDS = 12, 120, 2
_EXACT = re.compile(r"\d|[a-zA-Z]_[a-zA-Z]")


@lru_cache(maxsize=256)
def cues(text: str) -> tuple[Span, ...]:
    found = _CUE.finditer(text)
    return tuple(Span(*match.span()) for match in found if not match["name"] or _EXACT.search(match["name"]))


def lead_ins(text: str) -> Iterator[tuple[str, str]]:
    """Each cue, and the words that lead up to it, cue included."""
    whole, previous_end = sentences(text), 0
    for cue in cues(text):
        sentence = whole[bisect_right(whole, cue.start, key=lambda span: span.start) - 1]
        earliest = max(sentence.start, cue.start - _LEAD_CHARACTERS)
        words = [word.start() for word in _WORD_START.finditer(text, earliest, cue.start + 1)] or [cue.start]
        reach = words[-_LEAD_WORDS - 1 :]
        # Start at the nearest clause break after the previous figure that leaves enough words to say something.
        breaks = [part.start for part in clauses(text, Span(reach[0], cue.end))[1:] if part.start >= previous_end]
        roomy = [start for start in breaks if sum(word >= start for word in reach) > _FEWEST_WORDS]
        start = roomy[-1] if roomy else reach[0]
        yield cue.of(text), _JOINING_WORD.sub("", text[start : cue.end])
        previous_end = cue.end
