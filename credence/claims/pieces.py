"""A long text in pieces the size of a remark, without the bulk of pasted code and logs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from credence.claims.sentences import sentences
from credence.errors import CredenceError

MAX_CHARACTERS = 16_000_000
_PIECE = 320
_FIGURE = re.compile(r"\d[\da-f]*")
_RUN_ON = re.compile(rf"\S.{{0,{_PIECE - 1}}}(?!\S)|\S{{{_PIECE}}}")
_LETTER = re.compile(r"[^\W\d_]")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{1,20}(?:['’-][^\W\d_]+)?[,.;:!?]?(?!\S)")
_LOG_LINE = re.compile(
    r"\W{0,3}(?:\d{4}[-/]\d\d[-/]\d\d.\d\d:\d\d:|(?:\w{3} +\d\d? )?\d\d:\d\d:\d\d|(?:TRACE|DEBUG|INFO|WARN|ERROR)\b)"
)
# A few lines in a row with little prose may be a terse list of figures; this many are a paste.
_PASTE_LINES = 25
_MOST_REPEATS = 25


def require_within_limit(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise CredenceError(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters; split it")


def _parts(text: str) -> Iterator[tuple[str, bool]]:
    """Each sentence, in parts if it runs on, and whether it looks like a machine's."""
    for line in text.splitlines():
        is_log = bool(_LOG_LINE.match(line))
        for sentence in sentences(line):
            for part in _RUN_ON.findall(sentence.of(line)):
                yield part, is_log or 3 * sum(map(len, _PLAIN_WORD.findall(part))) < len(part)


def _worth_reading(text: str) -> Iterator[str]:
    seen = Counter[str]()
    for is_machine, run in groupby(_parts(text), key=lambda part: part[1]):
        parts = [part for part, _ in run]
        if is_machine and len(parts) > _PASTE_LINES:
            # A terse remark may stand right before or after a paste.
            parts = [*parts[:2], *parts[-2:]]
        for part in parts:
            shape = _FIGURE.sub("0", part)
            seen[shape] += 1
            if seen[shape] <= _MOST_REPEATS:
                yield part


def pieces(text: str) -> list[str]:
    """Neighbouring sentences stay together, since one may hold the evidence for the other, or the doubt."""
    require_within_limit(len(text))
    packed = [text.strip()]
    if len(packed[0]) > _PIECE:
        packed = [""]
        for part in _worth_reading(text):
            if len(packed[-1]) + len(part) > _PIECE:
                packed.append("")
            packed[-1] += f"{part}\n"
    return [piece.strip() for piece in packed if _LETTER.search(piece)]
