"""Fitting a summary into a number of tokens. Open doubts are the last to go."""

import re

from credence.claims import stance
from credence.claims.sentences import sentences
from credence.compress.directions import is_direction

_TOKEN = re.compile(r"[A-Za-z]{1,5}|[^ ]")
_MORE_DOUBTS = "(More unconfirmed claims did not fit.)"


def estimated_tokens(text: str) -> int:
    """Tokenizers differ, so this errs high: one for every five letters, and for each digit, mark or line break."""
    return len(_TOKEN.findall(text))


def within(summary: str, budget: int) -> tuple[str, list[str]]:
    """What fits, and notes on what did not. After the doubts come the first line, directions, then the latest lines."""
    if estimated_tokens(summary) <= budget:
        return summary, []
    parts = [
        part
        for line in summary.split("\n")
        for part in ([line] if line.startswith("- ") else [span.of(line) for span in sentences(line)])
    ]
    doubts = {number for number, part in enumerate(parts) if stance.doubt_of(part)}
    costs = [estimated_tokens(part) + 1 for part in parts]
    do_doubts_fit, warning = sum(costs[number] for number in doubts) <= budget + 1, estimated_tokens(_MORE_DOUBTS) + 1
    warns = not do_doubts_fit and budget >= 2 * warning
    room, kept = budget + 1 - warning * warns, set()
    for number in sorted(
        range(len(parts)), key=lambda one: (one not in doubts, one > 0, not is_direction(parts[one]), -one)
    ):
        if costs[number] <= room and (number in doubts or do_doubts_fit):
            room -= costs[number]
            kept.add(number)
    notes = [f"{len(parts) - len(kept)} of {len(parts)} lines did not fit in {budget} tokens."]
    if lost := sorted(doubts - kept):
        notes.append(f"{len(lost)} of them are open doubts, such as: {parts[lost[-1]].removeprefix('- ')}")
    return "\n".join([*(parts[number] for number in sorted(kept)), *[_MORE_DOUBTS] * warns]), notes
