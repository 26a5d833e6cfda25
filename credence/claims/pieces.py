"""A long text in pieces the size of a remark, without the bulk of pasted code and logs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby

from credence.claims.sentences import sentences
from credence.errors import CredenceError

MAX_CHARACTERS = 16_000_000
_PIECE = 320
_FIGURE = re.compile(r"\d[\da-f]*")
_RUN_ON = re.compile(rf"\S.{{0,{_PIECE - 1}}}(?!\S)|\S{{{_PIECE}}}")
_LETTER = re.compile(r"[^\W\d_]")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{1,20}(?:['’-][^\W\d_]+)?[,.;:!?]?(?!\S)")
FENCED_CODE = re.compile(r"^[ \t]*```[^\n`]*\n.*?^[ \t]*```", re.M | re.S)
LOG_LINE = re.compile(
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
        is_log = bool(LOG_LINE.match(line))
        for sentence in sentences(line):
            for part in _RUN_ON.findall(sentence.of(line)):
                yield part, is_log or 3 * sum(map(len, _PLAIN_WORD.findall(part))) < len(part)


def worth_reading(text: str, always: Callable[[str], object] = lambda part: False) -> Iterator[str]:
    """Its sentences, less the middle of long pastes and endless repeats, unless `always` holds of them."""
    seen = Counter[str]()
    for is_machine, run in groupby(_parts(text), key=lambda part: part[1]):
        parts = [part for part, _ in run]
        is_paste = is_machine and len(parts) > _PASTE_LINES
        for index, part in enumerate(parts):
            # A terse remark may stand right before or after a paste.
            is_skipped = is_paste and 2 <= index < len(parts) - 2
            if not is_skipped:
                shape = _FIGURE.sub("0", part)
                seen[shape] += 1
                is_skipped = seen[shape] > _MOST_REPEATS
            if not is_skipped or always(part):
                yield part


def pieces(text: str) -> list[str]:
    """Neighbouring sentences stay together, since one may hold the evidence for the other, or the doubt."""
    require_within_limit(len(text))
    packed = [text.strip()]
    if len(packed[0]) > _PIECE:
        packed = [""]
        for part in worth_reading(text):
            if len(packed[-1]) + len(part) > _PIECE:
                packed.append("")
            packed[-1] += f"{part}\n"
    return [piece.strip() for piece in packed if _LETTER.search(piece)]
