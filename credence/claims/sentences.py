"""Sentences and clauses, as character spans of the text."""

import re
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start < self.end


_SENTENCE_BREAK = re.compile(
    r"\n|(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bapprox\.)(?<!\best\.)(?<!\b[DM]r\.)[\"”]?[ \t]", re.I
)
_CLAUSE_BREAK = re.compile(r"[;,]\s|\s[—–-]\s|—|\s(?=(?:and|but|while|whereas|though|although|versus|against)\s)")


def _split(pattern: re.Pattern[str], text: str, within: Span) -> list[Span]:
    edges = [within.start, *(edge for gap in pattern.finditer(text, *within) for edge in gap.span()), within.end]
    pieces = (Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [piece for piece in pieces if piece.of(text).strip()]


def sentences(text: str) -> list[Span]:
    """A line break always ends a sentence: chat, lists and logs seldom have full stops."""
    return _split(_SENTENCE_BREAK, text, Span(0, len(text)))


def clauses(text: str, sentence: Span) -> list[Span]:
    return _split(_CLAUSE_BREAK, text, sentence)
