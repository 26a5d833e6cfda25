"""On-policy rejections: a model's own mistakes, each set alone into the right summary."""

from collections.abc import Callable, Iterator, Sequence

from credence.claims.values import states
from credence.compress.conversation import Conversation
from credence.compress.format import Summary, claim_lines
from credence.data.corpus import Source
from credence.data.faults import toggled, with_inserted, with_lines

Attempt = Callable[[Sequence[Conversation]], list[str]]
"""A model's completions, cues included."""


def mistakes(source: Source, attempt: str) -> Iterator[tuple[str, Summary]]:
    """The faults in a model's attempt at this source.

    The attempt itself is not the rejected side: it also differs in harmless wording, which DPO would punish.
    """
    summary, written = source.summary, claim_lines(attempt)
    for claim in source.claims:
        line = next((line for line in written if states(claim.values, line.quote)), None)
        old = claim.superseded
        if line and line.in_doubt != claim.in_doubt:
            fault = "doubt_stripped" if claim.in_doubt else "false_doubt"
            yield fault, with_lines(summary, {claim.line: toggled(claim.line)})
        elif not line and old and states([old.value], attempt):
            yield "value_superseded", with_lines(summary, {claim.line: [claim.line_quoting(old.quote, [old.value])]})
        elif not line:
            yield "claim_dropped", with_lines(summary, {claim.line: []})
    for index, line in enumerate(written):
        stated = [claim for claim in source.claims if states(claim.values, line.quote)]
        check = source.check(line.quote)
        if check.invented:
            yield "value_invented", with_inserted(summary, index, line)
        elif stated and check.unsupported:
            yield (
                "value_misattached",
                with_lines(summary, {stated[0].line: [stated[0].line_quoting(line.quote, [line.cue])]}),
            )
        elif stated and line in written[:index]:
            yield "claim_repeated", with_lines(summary, {stated[0].line: [stated[0].line] * 2})
