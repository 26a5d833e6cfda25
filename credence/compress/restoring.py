"""Checking any summary against the facts of its source, and mending it in the source's own words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from credence.claims import stance
from credence.claims.sentences import Span, clauses, sentences
from credence.claims.subjects import content_stems
from credence.claims.values import numbers, respellings, tokens
from credence.claims.words import flattened, stem
from credence.compress.check import Claim, invented, places_of
from credence.compress.doubt import DoubtReader
from credence.compress.facts import Fact, Reading
from credence.compress.format import DOUBT_LABEL
from credence.compress.misstating import Source, misstates
from credence.compress.quoting import quotes_of

Kind = Literal["doubt lost", "doubt dropped", "value dropped", "false doubt", "invented", "misstated"]

_NAME = re.compile(r"(?<![\w*#])[a-z]+,? (?!User|Assistant)([A-Z][a-z]{2,})\b")
# Up to a line's end if it can be, or else a sentence's or a word's.
_BLOCK = re.compile(r".{1,2000}\Z|.{1,2000}\n|.{1,2000}[.!?] |.{1,2000} |.{1,2000}", re.S)
_SAME_CLAIM = 0.5


@dataclass(frozen=True)
class Fault:
    kind: Kind
    value: str
    words: str
    """The source's, for something lost; the summary's, for something that it should not say."""

    def __str__(self) -> str:
        return f"{self.kind}{f' ({self.value})' if self.value else ''}: “{self.words}”"


def _as_claim(fact: Fact) -> Claim:
    subject = " ".join(sorted(fact.stems))
    return Claim(subject=subject, values=[fact.value], status="uncertain" if fact.in_doubt else "certain")


class _Block:
    """A few lines of a summary. Taking them a block at a time keeps a long summary's cost linear."""

    def __init__(self, text: str, facts: list[Fact], made_up: set[str], source: Source | None) -> None:
        self.text, self.faults, self.kept = text, list[Fault](), set[Fact]()
        self._sentences, self._removed, self._labels = sentences(text), set[Span](), set[int]()
        self.denials: list[str] = []
        for sentence in self._sentences:
            words = sentence.of(text)
            found = {token.span.of(words) for token in tokens(words)} | {*re.findall(r"\w+(?:[./-]\w+)*", words)}
            for value in sorted(found & made_up):
                self._remove("invented", value, sentence)
            if source and ((denial := source.denial_lost(words)) or source.is_contradicted(words)):
                self._remove("misstated", "", sentence)
                self.denials += [f"- {denial.text}"] if denial else []
        valued = [fact for fact in facts if fact.value]
        places = dict(zip(valued, places_of(list(map(_as_claim, valued)), text), strict=True))
        figures = [token.span for token in tokens(text) if token.is_number]
        self._reader = DoubtReader(text, [*figures, *(span for spans in places.values() for span in spans)])
        holders = self._holders(places)
        for span, fact in holders.items():
            self._judge_meaning(fact, span, valued)
        for span, fact in holders.items():
            if self._sentence_of(span) not in self._removed:
                self._judge_doubt(fact, span, holders)
        self.kept = {fact for span, fact in holders.items() if self._sentence_of(span) not in self._removed}
        for fact in facts:
            self._judge_reworded(fact)

    def _sentence_of(self, span: Span) -> Span:
        return next((sentence for sentence in self._sentences if span.start < sentence.end), self._sentences[-1])

    def _holders(self, places: dict[Fact, list[Span]]) -> dict[Span, Fact]:
        """Where two facts have one value, a place goes to the one whose words stand around it."""
        rivals = defaultdict(list)
        for fact, spans in places.items():
            for span in spans:
                rivals[span].append(fact)
        around = {span: content_stems(self._sentence_of(span).of(self.text)) for span in rivals}
        return {span: max(same, key=lambda fact: len(fact.stems & around[span])) for span, same in rivals.items()}

    def _remove(self, kind: Kind, value: str, sentence: Span) -> None:
        if sentence not in self._removed:
            self.faults.append(Fault(kind, value, sentence.of(self.text).strip()))
            self._removed.add(sentence)

    def _judge_meaning(self, fact: Fact, span: Span, others: list[Fact]) -> None:
        sentence = self._sentence_of(span)
        clause = next((one for one in clauses(self.text, sentence) if span.start < one.end), sentence).of(self.text)
        if misstates(fact, clause, sentence.of(self.text), [one for one in others if one is not fact]):
            self._remove("misstated", fact.value, sentence)

    def _judge_doubt(self, fact: Fact, span: Span, holders: dict[Span, Fact]) -> None:
        sentence, doubt = self._sentence_of(span), self._reader.doubt_on(span)
        words = sentence.of(self.text)
        is_line = words.lstrip().startswith("- ")
        is_denied = stance.denies(self.text[: span.start], self.text[span.end :])
        is_mixed = any(sentence.holds(other) and one.in_doubt != fact.in_doubt for other, one in holders.items())
        if fact.is_superseded or fact.in_doubt == bool(doubt) or (fact.is_outdated and is_denied):
            return
        if not fact.in_doubt:
            # Only our own label is taken back: a hedge in free prose may be about something else.
            if is_line and words.endswith(DOUBT_LABEL):
                self._remove("false doubt", fact.value, sentence)
        elif is_line and is_mixed:
            self._remove("doubt lost", fact.value, sentence)
        else:
            self.faults.append(Fault("doubt lost", fact.value, fact.places[0].said.text))
            is_whole_line = is_line and self.text[sentence.end : sentence.end + 1] in ("", "\n")
            self._labels.add(sentence.end if is_whole_line else span.end + _rest_of_word(self.text, span.end))

    def _judge_reworded(self, fact: Fact) -> None:
        """A claim that is only words is kept if most of them are, in any form."""
        if fact in self.kept or not fact.is_words:
            return
        wanted = content_stems(fact.value or fact.places[0].said.sentence.clauses[0].text) or fact.stems
        for sentence in self._sentences:
            words = sentence.of(self.text)
            if sentence not in self._removed and len(wanted & content_stems(words)) > _SAME_CLAIM * len(wanted):
                self.kept.add(fact)
                if fact.in_doubt and not stance.doubt_of(words):
                    self.faults.append(Fault("doubt lost", fact.value, fact.places[0].said.text))
                    self._labels.add(sentence.start + len(words.rstrip(". ")))

    def mended(self) -> str:
        edits = [(*span, "") for span in self._removed]
        edits += [
            (at, at, DOUBT_LABEL) for at in self._labels if self._sentence_of(Span(at - 1, at)) not in self._removed
        ]
        text = self.text
        for start, end, new in sorted(edits, reverse=True):
            end += (
                not new and text[end : end + 1] in (" ", "\n") and (text[end] == " " or text[start - 1 : start] != " ")
            )
            text = text[:start] + new + text[end:]
        return text


def _rest_of_word(text: str, position: int) -> int:
    rest = re.match(r"(?:[-/]?\w)*%?", text[position : position + 40])
    return rest.end() if rest else 0


def _made_up(summary: str, source: str, facts: Sequence[Fact]) -> set[str]:
    """PostgreSQL is only a longer name for Postgres."""
    known = content_stems(source) | {stem(word) for word in flattened(source).split()}
    found = {*invented(source, summary, [_as_claim(fact) for fact in facts if fact.value]), *_NAME.findall(summary)}
    return {one for one in found if not (one.isalpha() and not numbers(one) and stem(one) in known)}


def restore(summary: str, source: str, reading: Reading, *, values_too: bool = True) -> tuple[str, list[Fault]]:
    """The mended summary, and what was wrong with it. Without `values_too`, only doubt is put back."""
    facts, by_word = reading.facts, defaultdict(list)
    for number, fact in enumerate(facts):
        words = {token.text for spelling in (fact.value, *respellings(fact.value)) for token in tokens(spelling)[:1]}
        for word in words | ((content_stems(fact.value) or fact.stems) if fact.is_words else set()):
            by_word[word].append(number)
    made_up, whole = (_made_up(summary, source, facts), Source(reading, source)) if values_too else (set(), None)
    blocks = []
    for text in _BLOCK.findall(summary):
        words = {token.text for token in tokens(text)} | content_stems(text)
        # Their neighbours too, whose subjects a value may have been tied to.
        near = {number + step for word in words for number in by_word.get(word, ()) for step in range(-3, 4)}
        blocks.append(_Block(text, [facts[at] for at in sorted(near) if 0 <= at < len(facts)], made_up, whole))
    kept, faults = {fact for block in blocks for fact in block.kept}, [one for block in blocks for one in block.faults]
    missing = quotes_of(fact for fact in facts if fact not in kept and (values_too or fact.in_doubt))
    faults += [
        Fault("doubt dropped" if fact.in_doubt else "value dropped", fact.value, quote.line.removeprefix("- "))
        for quote in missing
        for fact in quote.facts
    ]
    mended = "".join(block.mended() for block in blocks).strip()
    added = [*(quote.line for quote in missing), *(line for block in blocks for line in block.denials)]
    # Under someone else's heading, the lines would read as part of it, or as the latest news.
    heading = ["Also said:"] if added and re.search(r"^#|[:*]$", mended, re.M) else []
    return "\n".join(filter(None, [mended, *heading, *dict.fromkeys(added)])), faults
