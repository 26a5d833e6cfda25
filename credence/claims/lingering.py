"""Plain words of doubt that nothing afterwards could have lifted. They hold whatever a model makes of them."""

import re

from credence.claims import stance
from credence.claims.sentences import Span, clauses, sentences

_BEFORE, _AFTER, _MOST_ASIDE_WORDS = 300, 1500, 8
_TURN = re.compile(r"\n(?=(?:User|Assistant|System|Tool): )")
_POINTS_BACK = re.compile(r"\b(?:that|it)\b", re.I)


def _is_hedged(turn: str, value: Span) -> bool:
    said = sentences(turn)
    at = next((index for index, one in enumerate(said) if value.start < one.end), len(said) - 1)
    clause = next((one for one in clauses(turn, said[at]) if value.start < one.end), said[at])
    words, lead = clause.of(turn), turn[clause.start : value.start]
    if stance.is_decision(words) or stance.reports_check(said[at].of(turn)) or stance.is_question(words):
        return False
    aside = said[at + 1].of(turn) if said[at + 1 :] and not re.search(r"\d", turn[value.end : said[at + 1].end]) else ""
    is_taken_back = len(aside.split()) <= _MOST_ASIDE_WORDS and _POINTS_BACK.search(aside) and stance.doubt_of(aside)
    return bool(stance.doubt_of(lead) or is_taken_back)


def doubt_lingers(transcript: str, value: Span) -> bool:
    """`transcript` has each turn after its role, as in "User: "."""
    before = _TURN.split(transcript[max(0, value.start - _BEFORE) : value.start])[-1]
    lead = re.sub(r"^\w+: ", "", before)
    rest, *later = _TURN.split(transcript[value.start : value.end + _AFTER])
    if not _is_hedged(lead + rest, Span(len(lead), len(lead) + value.end - value.start)):
        return False
    replies = [rest, *(turn.removeprefix("User: ") for turn in later if turn.startswith("User: "))]
    parts = [one.of(text) for text in replies for one in sentences(text)]
    return not any(
        stance.reports_check(part) or stance.agrees(part) or stance.corrects(part) or stance.tells_of_looking(part)
        for part in parts
    )
