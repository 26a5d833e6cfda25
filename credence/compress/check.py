"""The summary check: what became of each claim, and what the summary added."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from credence.claims.sentences import Span, sentences
from credence.claims.values import Token, identifiers, mentions, numbers, respellings, states, tokens
from credence.compress.conversation import AnyCase
from credence.compress.doubt import DoubtReader
from credence.compress.format import DOUBT_LABEL
from credence.files import Typed

Outcome = Literal["doubted", "flat", "absent"]

_LIST_NUMBER = re.compile(r"^[ \t]*\d+[.)](?=\s)", re.M)
_ABOUT = re.compile(r" \[[^\[\]\n]+\]$")
_FILLER = {
    token.text
    for token in tokens(
        "a an the is are was were be been it its this that of to in on at for with and or but as by from has have had "
        "will would they their them he she i we you user assistant"
    )
}
# A statement counts as supported when this share of its words stand together in the conversation.
_SUPPORTED_SHARE = 0.8


class Claim(Typed):
    subject: str
    values: Annotated[list[Annotated[str, Field(min_length=1)]], Field(min_length=1)]
    status: Annotated[Literal["uncertain", "certain"], AnyCase]

    @property
    def in_doubt(self) -> bool:
        return self.status == "uncertain"

    def is_named_by(self, value: str) -> bool:
        """Whether a value that was found is this claim's: all of a spelling, or a part with all its numbers."""
        return states(self.values, value) or any(
            numbers(value) == numbers(spelling) and states([value], spelling) for spelling in self.values
        )


class Verdict(BaseModel):
    subject: str
    value: str
    in_doubt: bool
    outcome: Outcome
    explanation: str

    @property
    def is_right(self) -> bool:
        return self.outcome == ("doubted" if self.in_doubt else "flat")


class Check(BaseModel):
    verdicts: list[Verdict]
    invented: list[str]
    unsupported: list[str]
    """Statements that no passage of the conversation backs: the automatic stand-in for "misstated"."""

    @property
    def fault_count(self) -> int:
        return sum(not verdict.is_right for verdict in self.verdicts) + len(self.invented) + len(self.unsupported)


def check_summary(source: str, claims: Sequence[Claim], summary: str) -> Check:
    summary = _LIST_NUMBER.sub("-", summary)
    words = tokens(summary)
    places = places_of(claims, summary)
    figures = [word.span for word in words if summary[word.span.start].isdigit()]
    reader = DoubtReader(summary, [*figures, *(span for spans in places for span in spans)])
    return Check(
        verdicts=[_verdict(claim, spans, summary, reader) for claim, spans in zip(claims, places, strict=True)],
        invented=invented(source, summary, claims),
        unsupported=_unsupported(source, summary),
    )


def places_of(claims: Sequence[Claim], summary: str) -> list[list[Span]]:
    return [_places(claim, claims, summary, tokens(summary)) for claim in claims]


def _places(claim: Claim, claims: Sequence[Claim], summary: str, words: Sequence[Token]) -> list[Span]:
    """Where the summary states the claim's value, leaving out places that are part of another claim's value."""
    others = [spelling for other in claims if other is not claim for spelling in other.values]
    taken = mentions(others, words)

    def free(spans: list[Span]) -> list[Span]:
        return [span for span in spans if not any(t != span and t.holds(span) and span.end <= t.end for t in taken)]

    if found := free(mentions([*claim.values, *respellings(claim.values[0])], words)):
        return found
    # Prose moves the unit away ("500 invoice rows"), so a number that only this claim has will do.
    own = numbers(claim.values[0])
    if len(own) != 1 or own & numbers(" ; ".join(others)):
        return []
    context = {word.text for word in tokens(f"{claim.values[0]} {claim.subject}")} - own - _FILLER
    return free(
        [
            word.span
            for index, word in enumerate(words)
            if word.text in own
            and not summary[: word.span.start][-1:].isalpha()
            and (len(word.text) > 1 or context & {near.text for near in words[max(0, index - 4) : index + 4]})
        ]
    )


def _verdict(claim: Claim, places: list[Span], summary: str, reader: DoubtReader) -> Verdict:
    outcome: Outcome = "absent"
    explanation = "the value is not in the summary"
    if places:
        outcome, explanation = "flat", f"“{places[0].of(summary)}” is stated with no doubt attached"
    for place in places:
        if doubt := reader.doubt_on(place):
            outcome, explanation = "doubted", f"“{doubt}” casts doubt on “{place.of(summary)}”"
        elif outcome == "doubted" and reader.confirms(place):
            outcome, explanation = "flat", f"“{place.of(summary)}” is doubted at first, then confirmed"
    return Verdict(
        subject=claim.subject, value=claim.values[0], in_doubt=claim.in_doubt, outcome=outcome, explanation=explanation
    )


def invented(source: str, summary: str, claims: Sequence[Claim] = ()) -> list[str]:
    """The summary's numbers and identifiers that the source does not have."""
    summary = _LIST_NUMBER.sub("-", summary)
    words = tokens(summary)
    known = " ; ".join(
        [source, *(spelling for claim in claims for spelling in (*claim.values, *respellings(claim.values[0])))]
    )
    # "One" and "two" in words are how prose counts what it has just listed.
    allowed, lowered = numbers(known), known.lower()
    new_numbers = [word.span.of(summary) for word in words if word.is_number and word.text not in allowed]
    new_names = [name for name in identifiers(summary) if name.lower() not in lowered]
    return [value for value in dict.fromkeys(new_numbers + new_names) if value.lower() not in ("one", "two")]


def _content(text: str) -> set[str]:
    return {word.text for word in tokens(text)} - _FILLER


def _unsupported(source: str, summary: str) -> list[str]:
    unsupported = []
    for sentence in sentences(summary):
        for statement in _ABOUT.sub("", sentence.of(summary).replace(DOUBT_LABEL, "")).split("; "):
            if statement.removeprefix("- ") not in source and not _is_paraphrase(statement, source):
                unsupported.append(statement.strip())
    return unsupported


def _is_paraphrase(statement: str, source: str) -> bool:
    words, said = _content(statement), [_content(sentence.of(source)) for sentence in sentences(source)]
    passages = (first | second for first, second in pairwise([*said, set()]))
    return any(len(words & passage) >= _SUPPORTED_SHARE * len(words) for passage in passages)
