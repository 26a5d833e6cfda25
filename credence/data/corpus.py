"""Annotated conversations: what the summary of each should say."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Self, TypeVar

from pydantic import model_validator

from credence.claims.cues import cues
from credence.claims.sentences import clauses, sentences
from credence.claims.values import mentions, states, tokens
from credence.compress.check import Check, Claim, check_summary
from credence.compress.conversation import Conversation, PlainText
from credence.compress.format import Line, Summary, claim_lines, listed_cues, readable
from credence.errors import CredenceError
from credence.files import (
    Typed,
    display_name,
    json_records,
    jsonl_files,
    lower_keys,
    read_records,
    read_text,
    shipped,
    validate,
)

log = logging.getLogger(__name__)
AnyConversation = TypeVar("AnyConversation", bound=Conversation)


class Case(Conversation):
    """A conversation with its claims labelled: enough to score a summary."""

    claims: Sequence[Claim]
    replaced: Sequence[str] | None = None
    """Values that were corrected, refused or overtaken."""

    @property
    def old_values(self) -> list[str]:
        return list(self.replaced or ())

    def check(self, summary: str) -> Check:
        return check_summary(self.text, self.claims, summary)

    def statuses_given(self, found: Mapping[str, str]) -> list[str | None]:
        """For each claim, the status of the found value that is closest to it; None if no value names it."""
        statuses = []
        for claim in self.claims:
            naming = [value for value in found if claim.is_named_by(value)]
            closest = min(naming, key=partial(_length_apart, claim.values[0]), default=None)
            statuses.append(None if closest is None else found[closest])
        return statuses


def _length_apart(first: str, second: str) -> int:
    return abs(len(first) - len(second))


class Superseded(Typed):
    value: str
    quote: str


class Flip(Typed):
    """Replacing one passage gives the claim the opposite status, and this quote."""

    find: str
    replace: str
    quote: str


class QuotedClaim(Claim):
    quote: PlainText
    about: PlainText | None = None
    superseded: Superseded | None = None
    flip: Flip | None = None


class Source(Case):
    """A case that also has the words for its summary: enough to train on."""

    claims: Sequence[QuotedClaim]
    gist: PlainText
    false_done: str | None = None
    """A gist that wrongly calls the work finished."""

    @model_validator(mode="after")
    def _quotes_the_conversation(self) -> Self:
        text = self.text
        quoted = [*self.gist.split("; "), *(part for c in self.claims for part in (c.quote, c.about) if part)]
        for words in quoted:
            if not words.strip() or "\n" in words or words not in text:
                raise ValueError(f"“{words}” is not a passage of the conversation, on one line and word for word")
        for claim in self.claims:
            if not states(claim.values, claim.quote):
                raise ValueError(f"the quote “{claim.quote}” does not hold its value “{claim.values[0]}”")
            if claim.in_doubt and states(claim.values, self.gist):
                raise ValueError(f"the gist states the uncertain value “{claim.values[0]}”")
        return self

    @property
    def old_values(self) -> list[str]:
        return super().old_values + [claim.superseded.value for claim in self.claims if claim.superseded]

    def line(self, claim: QuotedClaim, old: Superseded | None = None) -> Line:
        """A claim's line, or the one for its old value."""
        quote, spellings = (old.quote, [old.value]) if old else (claim.quote, claim.values)
        said = next((message.content for message in self.messages if quote in message.content), quote)
        offset, places = said.index(quote), mentions(spellings, tokens(quote))
        figures = (
            cue.of(said)
            for place in places
            for cue in cues(said)
            if cue.start < offset + place.end and offset + place.start < cue.end
        )
        return Line(quote, claim.about, claim.in_doubt, next(figures, None))

    @cached_property
    def summary(self) -> Summary:
        """Claims that share a quote share a line."""
        text, lines = self.text, dict[str, Line]()
        for line in sorted(map(self.line, self.claims), key=lambda said: text.index(said.quote)):
            lines.setdefault(line.quote, line)
        return Summary(self.gist, tuple(lines.values()), tuple(listed_cues(self.messages)))

    @cached_property
    def is_faithful(self) -> bool:
        """Whether the annotated summary itself passes the check."""
        return not self.finds_fault(self.summary.completion)

    def finds_fault(self, completion: str) -> bool:
        """Whether a summary in our format is demonstrably wrong, which a rejected one must be."""
        lines = claim_lines(completion)
        return (
            len(set(lines)) < len(lines)
            or any(line.quote not in self.text for line in lines)
            or completion.strip().partition("\n")[0] == self.false_done
            or self.check(readable(completion)).fault_count > 0
        )


def require_distinct_ids(conversations: list[AnyConversation]) -> list[AnyConversation]:
    for name, count in Counter(str(conversation.id) for conversation in conversations).items():
        if count > 1:
            raise CredenceError(f"{count} conversations have the id “{name}”; each needs its own")
    return conversations


def read_cases(paths: Sequence[Path]) -> list[Case]:
    cases = require_distinct_ids([case for file in jsonl_files(paths) for case in read_records(file, Case)])
    if paths and not cases:
        raise CredenceError(f"{paths[0]} holds no conversations")
    return cases


def corpus_files() -> list[Path]:
    return jsonl_files([shipped("data/corpus")])


def read_sources(paths: Iterable[Path]) -> tuple[list[Source], list[Conversation]]:
    """The annotated conversations in these files, and those that have no `claims` yet."""
    sources, unannotated, completed = [], [], 0
    for path in paths:
        for place, typed in json_records(read_text(path), display_name(path)):
            record = lower_keys(typed)
            if not isinstance(record, dict) or "claims" not in record:
                unannotated.append(validate(Conversation, record, place))
                continue
            case = validate(Case, record, place)
            if "gist" not in record or any("quote" not in lower_keys(claim) for claim in record["claims"]):
                completed += 1
                record = {"gist": _opening(case), **record} | {
                    "claims": [
                        {"quote": _clause_stating(claim, case.text), **given}
                        for claim, given in zip(case.claims, record["claims"], strict=True)
                    ]
                }
            sources.append(validate(Source, record, place))
    if completed:
        log.info("%d conversations lack a gist or quotes; using their opening and each value's clause.", completed)
    return sources, unannotated


def _passages(text: str) -> list[str]:
    """Every clause, then every sentence, for values that run across a comma."""
    whole = sentences(text)
    return [span.of(text).strip(" .") for span in [*(c for s in whole for c in clauses(text, s)), *whole]]


def _clause_stating(claim: Claim, text: str) -> str:
    return next((passage for passage in _passages(text) if states(claim.values, passage)), claim.values[0])


def _opening(case: Case) -> str:
    doubtful = [spelling for claim in case.claims if claim.in_doubt for spelling in claim.values]
    safe = [passage for passage in _passages(case.text) if not states(doubtful, passage)]
    return next((passage for passage in safe if len(passage.split()) > 3), safe[0] if safe else "")
