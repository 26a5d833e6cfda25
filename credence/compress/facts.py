"""The claims of a conversation, each with the status that it ends with."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from credence.claims import stance
from credence.claims.hedges import approximation_before
from credence.claims.labels import log_odds
from credence.claims.pieces import FENCED_CODE, worth_reading
from credence.claims.sentences import Span, sentences
from credence.claims.stated import stated_values
from credence.claims.subjects import content_stems, content_words
from credence.claims.values import identifiers, numbers, tokens
from credence.compress.blocks import TOOL_CALL
from credence.compress.conversation import Message
from credence.compress.format import DOUBT_LABEL, FILES, SUMMARY_HEADING
from credence.guard.messages import MARK
from credence.guard.reading import Sentence

# Mentions this close were judged together by the tagger.
NEAR = 600
_LONG_MESSAGE, _LONG_RESULT = 4000, 500
# Chosen on validation: the least chance of being a value, for words and for figures, and weights on log-odds.
_WORDS_FROM, _FIGURES_FROM, _WORDING, _BIAS = 0.1, 0.01, 0.7, 0.7
_ADVICE_FROM = 0.8
_FIGURE, _LIST_NUMBER = re.compile(r"\W?\d"), re.compile(r"(?:: 1|^\d\d?)\.$|^\d\d?[.)] ")


@dataclass(eq=False)
class Said:
    """One sentence of the conversation."""

    text: str
    message: int
    role: str
    start: int
    before: "Said | None"
    is_of_a_summary: bool
    """Its message has our labels, so a line without one was judged settled, on evidence that is now gone."""
    places: "list[Place]" = field(default_factory=list)

    @cached_property
    def sentence(self) -> Sentence:
        return Sentence(self.text)

    @property
    def is_labelled(self) -> bool:
        """It is a line of an earlier summary."""
        return self.text.endswith(DOUBT_LABEL)


@dataclass(eq=False)
class Place:
    said: Said
    span: Span
    doubt: float
    """The tagger's log-odds that the value ends in doubt."""
    replaced: float = 0
    """The tagger's probability that the value no longer stands."""
    fact: "Fact | None" = None

    @property
    def position(self) -> int:
        return self.said.start + self.span.start

    @property
    def is_hedged(self) -> bool:
        clause = self.said.sentence.clause_of(self.span)
        is_rough = approximation_before(self.said.text, self.span.start)
        return bool((self.said.sentence.doubt or is_rough) and not clause.is_decision and not clause.reports_check)


@dataclass(eq=False)
class Fact:
    places: list[Place]
    value: str
    """Empty for a doubt that has no value."""
    in_doubt: bool = False
    is_superseded: bool = False
    """The person checked it, and found it wrong."""
    is_outdated: bool = False
    """It may have been true, but a later value has taken its place."""

    @property
    def is_replaced(self) -> bool:
        return self.is_superseded or self.is_outdated

    @property
    def is_words(self) -> bool:
        return not numbers(self.value) and not identifiers(self.value)

    @cached_property
    def stems(self) -> set[str]:
        return content_stems(self.places[0].said.text) - content_stems(self.value)


@dataclass
class Reading:
    messages: list[Message]
    """As they were read: without code, and without the bulk of pasted logs and tool results."""
    said: list[Said]
    facts: list[Fact] = field(default_factory=list)
    unread: int = 0
    """How many messages had such a part."""


def _is_a_summary(text: str) -> bool:
    lines = text.split("\n")
    return lines[0] == SUMMARY_HEADING or any(line.startswith("- ") and line.endswith(DOUBT_LABEL) for line in lines)


def _worth_keeping(message: Message) -> str:
    if message.content.startswith(SUMMARY_HEADING):
        return message.content
    if message.role == "tool" and (len(message.content) > _LONG_RESULT or MARK in message.content):
        return ""
    text = FENCED_CODE.sub("", message.content) if len(message.content) > _LONG_RESULT else message.content
    return "\n".join(worth_reading(text, stance.doubt_of)) if len(text) > _LONG_MESSAGE else text


def split(messages: Sequence[Message]) -> Reading:
    """Positions are those of the text that the tagger reads."""
    kept = [Message(role=message.role, content=_worth_keeping(message)) for message in messages]
    reading, start = Reading(kept, []), 0
    for number, (message, whole) in enumerate(zip(kept, messages, strict=True)):
        start += len(message.role) + 2
        is_summary = _is_a_summary(message.content)
        for span in sentences(message.content):
            text = span.of(message.content)
            first = start + span.start + len(text) - len(text.lstrip())
            reading.said.append(
                Said(text.strip(), number, message.role, first, reading.said[-1] if reading.said else None, is_summary)
            )
        start += len(message.content) + 1
        reading.unread += len(message.content.split()) < len(whole.content.split())
    return reading


def _stated(said: Said) -> Iterator[Span]:
    if not said.text.startswith((TOOL_CALL, FILES)):
        for span, is_name in stated_values(said.text):
            is_part_of_a_hash = said.text[span.end : span.end + 1].isalnum()
            if said.role != "tool" or not (is_name or is_part_of_a_hash):
                yield span


def place_by_wording(reading: Reading) -> None:
    """With no model, every stated value counts, and only its own words cast doubt on it."""
    for said, following in zip_longest(reading.said, reading.said[1:]):
        is_doubted_next = following and not any(_stated(following)) and following.sentence.doubts_another
        said.places = [Place(said, span, 0) for span in _stated(said)]
        for place in said.places:
            place.doubt = log_odds(bool(place.is_hedged or is_doubted_next))


def place_by_tagger(readings: Sequence[Reading]) -> None:
    from credence.ghost.encoder import softmax
    from credence.ghost.model import configured_model
    from credence.ghost.values import Tagged, as_passage, tagged_places

    tagger = configured_model("values")
    assert tagger
    passages = [as_passage([message.model_dump() for message in reading.messages]) for reading in readings]
    for reading, passage, logits in zip(readings, passages, tagger.encoder.scores(passages), strict=True):
        chances, starts = softmax(logits), [said.start for said in reading.said]
        for span, doubt, replaced, sure in tagged_places(passage, chances, _WORDS_FROM):
            said = reading.said[bisect_right(starts, span.start) - 1]
            own = Span(span.start - said.start, min(span.end - said.start, len(said.text)))
            # An assistant's advice is full of terms that look a little like values.
            is_telling = content_words(own.of(said.text)) and (said.role == "user" or sure >= _ADVICE_FROM)
            is_a_value = is_telling or any(map(str.isdigit, own.of(said.text)))
            if is_a_value and said.role != "tool" and not said.text.startswith((TOOL_CALL, FILES)):
                said.places.append(Place(said, own, log_odds(doubt), replaced))
        ends = [word.end for word in passage.units]
        for said in reading.said:
            for span in _stated(said):
                word = min(bisect_right(ends, said.start + span.start), len(ends) - 1)
                _, doubt, replaced, sure = Tagged.of(span, chances[word])
                parts = [one for one in said.places if span.start < one.span.end and one.span.start < span.end]
                if len(parts) > 1 or (parts and not said.text[span.start].isdigit()):
                    # "An hour and a half" and "3 to 5 days" are one value.
                    parts[0].span = Span(min(span.start, parts[0].span.start), max(span.end, parts[-1].span.end))
                    said.places = [one for one in said.places if one not in parts[1:]]
                is_asked_for = (
                    said.role == "user"
                    and said.sentence.clause_of(span).is_decision
                    and _FIGURE.match(span.of(said.text))
                )
                if not parts and (sure >= _FIGURES_FROM or said.is_labelled or said.role == "tool" or is_asked_for):
                    said.places.append(Place(said, span, log_odds(doubt), replaced))
            said.places.sort(key=lambda place: place.span)


def _is_in_doubt(places: list[Place]) -> bool:
    # A tool's output that echoes a doubted value checks nothing.
    places = [place for place in places if place.said.role != "tool"]
    if not places or places[-1].said.is_labelled:
        return bool(places)
    if all(place.said.is_of_a_summary and place.said.text.startswith("- ") for place in places):
        return any(place.is_hedged for place in places)
    return sum(place.doubt for place in places) / len(places) + _WORDING * places[-1].is_hedged + _BIAS > 0


def _status(fact: Fact) -> bool:
    """Said again long after, a doubted value is still in doubt: only the report of a check lifts that."""
    in_doubt, together = False, list[Place]()
    for place, following in zip(fact.places, [*fact.places[1:], None], strict=True):
        together.append(place)
        if not following or following.position - place.position > NEAR:
            is_checked = any(clause.reports_check for one in together for clause in one.said.sentence.clauses)
            is_first = together[0] is fact.places[0]
            if is_first or is_checked or any(one.is_hedged for one in together):
                in_doubt = _is_in_doubt(together)
            together = []
    return in_doubt


def _spelled(value: str) -> set[str]:
    return {token.text for token in tokens(value)}


def _is_again(place: Place, fact: Fact) -> bool:
    """One value is one fact if its mentions stand near each other, or share words of their subject."""
    value = place.span.of(place.said.text)
    stems, ours, theirs = content_stems(place.said.text) - content_stems(value), _spelled(value), _spelled(fact.value)
    is_near, shared = place.position - fact.places[-1].position <= NEAR, len(stems & fact.stems)
    if ours == theirs:
        return is_near or shared > (len(stems) > 2)
    if place.said.role == "tool":
        return ours < theirs
    # A bare "50" may be "50 per minute" again, or a new figure in the same sentence.
    return ours < theirs and place.said is not fact.places[-1].said and (shared > 0 or (is_near and len(stems) < 6))


def gather(reading: Reading) -> None:
    by_value: dict[tuple[str, ...], list[Fact]] = {}
    for said in reading.said:
        numbering = _LIST_NUMBER.search(said.text)
        said.places = [one for one in said.places if not (numbering and Span(*numbering.span()).holds(one.span))]
        for place in said.places:
            value = place.span.of(said.text)
            same = by_value.setdefault(tuple(sorted(numbers(value)) or sorted(_spelled(value))), [])
            place.fact = next((fact for fact in reversed(same[-8:]) if _is_again(place, fact)), None)
            if place.fact:
                place.fact.places.append(place)
            else:
                place.fact = Fact([place], value)
                same.append(place.fact)
                reading.facts.append(place.fact)
    for fact in reading.facts:
        fact.in_doubt = _status(fact)


def bare_doubts(reading: Reading) -> list[Said]:
    """The person's sentences that doubt something and have no value, and labelled lines of an earlier summary."""
    return [
        said
        for said in reading.said
        if not said.places and (said.is_labelled or (said.role == "user" and said.sentence.is_doubt_of_its_own))
    ]
