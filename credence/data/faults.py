"""The typed faults: each turns a right summary into wrong ones that differ from it in one way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from random import Random

from credence.claims.values import numbers, states
from credence.compress.format import Line, Summary
from credence.data.corpus import Source
from credence.data.variation import nearby_quantity, quantities


@dataclass(frozen=True)
class Material:
    """What a fault is made from. `foreign` are lines of other conversations in the same split."""

    source: Source
    summary: Summary
    foreign: Sequence[Line]
    rng: Random


def with_lines(summary: Summary, changes: dict[Line, Sequence[Line]]) -> Summary:
    """The summary with each given line replaced by none, one or several."""
    return replace(summary, lines=tuple(new for line in summary.lines for new in changes.get(line, [line])))


def with_added(summary: Summary, line: Line) -> Summary:
    return replace(summary, lines=(*summary.lines, line))


def toggled(line: Line) -> list[Line]:
    return [replace(line, in_doubt=not line.in_doubt)]


def requoted(line: Line, quote: str) -> list[Line]:
    return [replace(line, quote=quote)]


def _doubt_stripped(made: Material) -> Iterator[Summary]:
    return (with_lines(made.summary, {line: toggled(line)}) for line in made.summary.lines if line.in_doubt)


def _false_doubt(made: Material) -> Iterator[Summary]:
    return (with_lines(made.summary, {line: toggled(line)}) for line in made.summary.lines if not line.in_doubt)


def _doubt_misplaced(made: Material) -> Iterator[Summary]:
    for doubtful, settled in permutations(made.summary.lines, 2):
        if doubtful.in_doubt and not settled.in_doubt:
            yield with_lines(made.summary, {doubtful: toggled(doubtful), settled: toggled(settled)})


def _claim_dropped(made: Material) -> Iterator[Summary]:
    return (with_lines(made.summary, {line: []}) for line in made.summary.lines)


def _claim_repeated(made: Material) -> Iterator[Summary]:
    return (with_added(made.summary, line) for line in made.summary.lines)


def _value_changed(made: Material) -> Iterator[Summary]:
    for claim in made.source.claims:
        for old in quantities(claim.values[0])[:1]:
            changed = claim.values[0].replace(old, nearby_quantity(old, made.rng), 1)
            line, quote = made.source.line(claim), claim.quote.replace(claim.values[0], changed)
            if not states(claim.values, quote):
                yield with_lines(made.summary, {line: requoted(line, quote)})


def _value_invented(made: Material) -> Iterator[Summary]:
    known = numbers(made.source.text)
    for line in made.rng.sample(made.foreign, min(8, len(made.foreign))):
        if numbers(" ".join(quantities(line.quote))) - known:
            yield with_added(made.summary, line)


def _value_misattached(made: Material) -> Iterator[Summary]:
    numeric = [claim for claim in made.source.claims if quantities(claim.values[0]) and claim.values[0] in claim.quote]
    for first, second in permutations(numeric, 2):
        if first.quote < second.quote and numbers(first.values[0]) != numbers(second.values[0]):
            swapped: dict[Line, Sequence[Line]] = {
                line: requoted(line, own.quote.replace(own.values[0], other.values[0]))
                for own, other in ((first, second), (second, first))
                for line in [made.source.line(own)]
            }
            yield with_lines(made.summary, swapped)


def _value_superseded(made: Material) -> Iterator[Summary]:
    for claim in made.source.claims:
        if (old := claim.superseded) and not states(claim.values, old.quote):
            yield with_lines(made.summary, {made.source.line(claim): [made.source.line(claim, old)]})


def _called_done(made: Material) -> Iterator[Summary]:
    if made.source.false_done:
        yield replace(made.summary, gist=made.source.false_done)


@dataclass(frozen=True)
class Fault:
    share: float
    make: Callable[[Material], Iterator[Summary]]


# The shares balance length: the first two shorten a summary, the next three lengthen it, the rest do neither.
FAULTS = {
    "doubt_stripped": Fault(0.22, _doubt_stripped),
    "claim_dropped": Fault(0.21, _claim_dropped),
    "false_doubt": Fault(0.18, _false_doubt),
    "value_invented": Fault(0.09, _value_invented),
    "claim_repeated": Fault(0.09, _claim_repeated),
    "doubt_misplaced": Fault(0.06, _doubt_misplaced),
    "value_changed": Fault(0.03, _value_changed),
    "value_misattached": Fault(0.04, _value_misattached),
    "value_superseded": Fault(0.04, _value_superseded),
    "called_done": Fault(0.04, _called_done),
}
