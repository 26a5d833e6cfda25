"""On-policy rejections: a model's own mistakes, each set alone into the right summary."""

from collections.abc import Callable, Iterator, Sequence

from credence.claims.values import states
from credence.compress.conversation import Conversation
from credence.compress.format import Summary, claim_lines
from credence.data.corpus import Source
from credence.data.faults import requoted, toggled, with_added, with_lines

Attempt = Callable[[Sequence[Conversation]], list[str]]
"""A model's completions, numbering included."""


def mistakes(source: Source, attempt: str) -> Iterator[tuple[str, Summary]]:
    """The faults in a model's attempt at this source.

    The attempt itself is not the rejected side: it also differs in harmless wording, which DPO would punish.
    """
    summary, written = source.summary, claim_lines(attempt)
    for claim in source.claims:
        right, old = source.line(claim), claim.superseded
        line = next((line for line in written if states(claim.values, line.quote)), None)
        if line and line.in_doubt != claim.in_doubt:
            yield "doubt_stripped" if claim.in_doubt else "false_doubt", with_lines(summary, {right: toggled(right)})
        elif line and source.check(line.quote).unsupported:
            yield "value_misattached", with_lines(summary, {right: requoted(right, line.quote)})
        elif not line and old and any(states([old.value], line.quote) for line in written):
            yield "value_superseded", with_lines(summary, {right: [source.line(claim, old)]})
        elif not line:
            yield "claim_dropped", with_lines(summary, {right: []})
        if sum(states(claim.values, line.quote) for line in written) > 1:
            yield "claim_repeated", with_added(summary, right)
    for line in written:
        if source.check(line.quote).invented:
            yield "value_invented", with_added(summary, line)
