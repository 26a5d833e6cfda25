"""Figures that a later one has taken the place of, or that the person turned down."""

import re
from statistics import fmean

from credence.claims.subjects import content_stems
from credence.claims.values import numbers, tokens
from credence.compress.directions import CHANGE
from credence.compress.facts import NEAR, Fact, Reading

# Chosen on validation.
_REPLACED_FROM = 0.6
_REFUSAL = re.compile(r"no(?:pe)?\b", re.I)


def _clause(fact: Fact) -> str:
    return fact.places[-1].said.sentence.clause_of(fact.places[-1].span).text


def _without_figures(text: str, fact: Fact) -> tuple[str, ...]:
    figures = numbers(fact.value)
    return (*(token.text for token in tokens(text) if token.text not in figures), *re.findall(r"[$£€¥]", text))


def _replaces(new: Fact, old: Fact) -> bool:
    """Of two figures in one unit."""
    said = new.places[-1].said
    turns_ago, own = said.message - old.places[-1].said.message, content_stems(_clause(new)) - content_stems(new.value)
    if new.in_doubt or turns_ago < 1 or not CHANGE.search(said.text):
        return False
    has_no_subject = not content_stems(CHANGE.sub("", _clause(new))) - content_stems(new.value)
    return len(own & old.stems) > 1 or (has_no_subject and turns_ago <= 2)


def _is_tagged_replaced(fact: Fact) -> bool:
    last = [place for place in fact.places if fact.places[-1].position - place.position <= NEAR]
    # An earlier summary has already left out what was replaced.
    return not last[-1].said.is_of_a_summary and fmean(place.replaced for place in last) >= _REPLACED_FROM


def mark_outdated(reading: Reading) -> None:
    by_wording: dict[tuple[str, ...], Fact] = {}
    by_unit: dict[tuple[str, ...], Fact] = {}
    for fact in sorted((one for one in reading.facts if numbers(one.value)), key=lambda one: one.places[-1].position):
        wording, unit = _without_figures(_clause(fact), fact), _without_figures(fact.value, fact)
        same = by_wording.get(wording) if len(wording) > 1 else None
        if same and same.places[-1].said.message < fact.places[-1].said.message:
            same.is_outdated |= not same.in_doubt and not fact.in_doubt  # "18 tests pass", then "19 tests pass".
        if unit and (old := by_unit.get(unit)):
            old.is_outdated |= _replaces(fact, old)
        by_wording[wording] = by_unit[unit] = fact
    replies = {said.message: said.text for said in reversed(reading.said)}
    for fact in reading.facts:
        said = fact.places[-1].said
        fact.is_outdated |= _is_tagged_replaced(fact)
        is_offered = len(fact.places) == 1 and said.role == "assistant" and said.text.endswith("?")
        fact.is_outdated |= is_offered and bool(_REFUSAL.match(replies.get(said.message + 1, "")))
