"""Taking out of a summary what its conversation does not bear out. Nothing is added, and no label is changed."""

from dataclasses import replace

from credence.claims.values import states
from credence.compress.check import invented
from credence.compress.format import Line, claim_lines

# On validation, a tag said this shortly before its quote was nearly always right, and others were mostly wrong.
_ABOUT_REACH = 100


def _with_grounded_about(line: Line, source: str) -> Line:
    lowered, quote, about = source.lower(), line.quote.lower(), (line.about or "").lower()
    start = lowered.find(quote)
    return line if start >= 0 and about in lowered[max(0, start - _ABOUT_REACH) : start] else replace(line, about=None)


def _says_no_more(line: Line, other: Line) -> bool:
    is_part = len(line.quote) < len(other.quote) and states([line.quote], other.quote)
    return is_part and line.in_doubt == other.in_doubt


def repaired(summary: str, source: str, *, is_whole: bool = True) -> str:
    gist, *rest = summary.split("\n")
    # A line that the token cap cut short has lost its label.
    written = claim_lines("\n".join(rest if is_whole else rest[:-1]))
    lines = [_with_grounded_about(line, source) for line in written if not invented(source, line.quote)]
    kept = [line for line in dict.fromkeys(lines) if not any(_says_no_more(line, other) for other in lines)]
    return "\n- ".join([gist.strip(), *map(str, kept)])
