"""The gate: would this tool call put an unconfirmed value in as fact? It uses no model."""

from __future__ import annotations

import os
from collections import Counter

from credence.guard.matching import Matcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from credence.guard.changes import Change
    from credence.guard.matching import Finding
    from credence.store.registry import Registry

_MOST_FINDINGS = 5
# Under its old name a value may be harder to know, and still be the same value.
_SLACK = 6


def _only_in(lines: list[str], others: list[str]) -> list[int]:
    """The numbers of the lines that `others` does not have, or has fewer of."""
    if others == [""]:
        return list(range(len(lines)))
    left, numbers = Counter(map(str.strip, others)), []
    for number, line in enumerate(map(str.strip, lines)):
        if left.get(line):
            left[line] -= 1
        else:
            numbers.append(number)
    return numbers


def _put_in(change: Change, matcher: Matcher) -> Iterator[Finding]:
    """A value that was there before, or is only moved, is not put in by this call."""
    before, after = change.before.split("\n"), change.after.split("\n")
    added, removed = _only_in(after, before), _only_in(before, after) if change.before else []
    size = len(added)
    if removed:
        from credence.guard.context import says_unverified

        if says_unverified(" ".join(before[number] for number in removed)):
            # Taking a mark away turns the value under it into a fact.
            added, removed = list(range(len(after))), list(range(len(before)))
    had: list[int] | None = None
    for finding in matcher.findings(change.path, after, added, size or 1):
        if finding.claim.blocks and not finding.is_marked:
            if had is None:
                earlier = matcher.findings(change.path, before, removed, size or 1, _SLACK) if removed else ()
                had = [old.claim.number for old in earlier if not old.is_marked]
            if finding.claim.number in had:
                had.remove(finding.claim.number)
            else:
                yield finding


def blocked(changes: list[Change], registry: Registry) -> list[Finding]:
    """The first finding for each claim, up to a few."""
    matcher, found = Matcher(registry, registry.recent()), dict[int, "Finding"]()
    for change in changes:
        for finding in _put_in(change, matcher):
            found.setdefault(finding.claim.number, finding)
            if len(found) == _MOST_FINDINGS:
                return list(found.values())
    return list(found.values())


def record(findings: list[Finding], tool: str, registry: Registry) -> None:
    """The line itself is left out: it may hold a secret."""
    turn = registry.recent().turn
    is_logged = os.environ.get("CREDENCE_NO_LOG", "") in ("", "0")
    if not is_logged and all(finding.claim.turn == turn for finding in findings):
        return
    with registry.writing():
        for finding in findings:
            # The person's next words are likely to be about it.
            registry.bring_up(finding.claim, turn)
            if is_logged:
                registry.log("gate", "blocked", finding.claim, tool=tool, path=finding.path)
