"""The observer: a person's prompt registers new claims, and confirms, corrects or reopens earlier ones."""

import math
import os
import re
from dataclasses import dataclass, field

from credence.claims import stance
from credence.claims.statement import Statement
from credence.claims.subjects import content_stems
from credence.errors import CredenceError
from credence.guard.clearing import settled_by
from credence.guard.reading import Mention, Sentence, read_prompt, statement_of
from credence.guard.references import candidates, closeness, is_same_claim, is_same_value
from credence.guard.reopening import doubted_by
from credence.guard.verdicts import confirm, correct
from credence.settings import models_are_off
from credence.store.claim import CONFIRMED, DISMISSED, OPEN, Claim
from credence.store.registry import PERSON, Recent, Registry

CAP = "CREDENCE_MAX_CONSTRAINTS"
_DEFAULT_CAP, _TOPIC_CHARACTERS = 10_000, 1000
_NO_PLAIN_WORD = re.compile(r"\S*\d\S*")
_POINTS_BACK = re.compile(r"\b(?:it|that|them|those)\b", re.I)
_MOST_LATEST, _MOST_REMEMBERED, _MOST_SENTENCES_BACK = 12, 12, 60


@dataclass
class Observed:
    opened: list[Claim] = field(default_factory=list)
    cleared: list[Claim] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def understood(prompt: str, observed: Observed) -> list[Sentence]:
    sentences = read_prompt(prompt)
    if not models_are_off() and any(sentence.may_hold_claim for sentence in sentences):
        try:
            from credence.guard.judging import judge_with_models

            judge_with_models(sentences)
        except (CredenceError, ImportError) as error:
            observed.problems.append(f"Only claims with words of doubt were looked for, as the models failed: {error}")
    return sentences


def _cap(observed: Observed) -> int:
    given = os.environ.get(CAP, "").strip()
    if given and not given.isdecimal():
        observed.problems.append(f"{CAP} is “{given}”, which is no whole number; the cap is {_DEFAULT_CAP:,}.")
    return int(given) if given.isdecimal() else _DEFAULT_CAP


def _alike(registry: Registry, statement: Statement) -> list[Claim]:
    return registry.with_keys(statement.keys()) if statement.forms else registry.about(statement.subject_stems, 12)


class _Turn:
    def __init__(self, registry: Registry, sentences: list[Sentence], question: str, observed: Observed) -> None:
        self.registry, self.sentences, self.question, self.observed = registry, sentences, question, observed
        recent = registry.recent()
        self.turn, self.remembered = recent.turn + 1, recent.settled
        # The cap keeps a project's store in bounds. A scratch one holds a single conversation.
        self.room = _cap(observed) - registry.count(OPEN, of_conversation=True) if registry.path else math.inf
        self.refused: list[Statement] = []
        # A person speaks of earlier claims before or after a long paste, not inside it.
        half = _MOST_SENTENCES_BACK // 2
        self.ends = sentences[:half] + sentences[half:][-half:]
        self.text = " ".join([question, *(sentence.text for sentence in self.ends)])
        self.candidates = self._candidates()

    def _candidates(self) -> list[Claim]:
        mentions = [mention for sentence in self.ends for mention in sentence.mentions]
        latest = self.registry.latest(_MOST_LATEST, OPEN, CONFIRMED)
        claims = list(
            {claim.number: claim for claim in candidates(self.registry, self.text, mentions) + latest}.values()
        )
        for claim in claims:
            if self.question and closeness(self.question, claim) >= 1:
                claim.turn = self.turn - 1
        return claims

    def _open(self, statement: Statement) -> None:
        if self.room > 0:
            self.room -= 1
            self.observed.opened.append(self.registry.add(statement, self.turn))
        else:
            self.refused.append(statement)

    def _reopen(self, claim: Claim, said: str) -> None:
        if claim.status in (CONFIRMED, DISMISSED):
            self.registry.set_status(claim, OPEN, said)
            self.observed.opened.append(claim)
        self.registry.bring_up(claim, self.turn)

    def _clear(self) -> None:
        outcome = settled_by(self.ends, self.candidates, self.turn)
        for claim, said in outcome.confirmed.items():
            confirm(self.registry, claim, said)
            self.registry.bring_up(claim, self.turn)
        for claim, (value, said) in outcome.corrected.items():
            correct(self.registry, claim, value, said, self.turn)
        self.observed.cleared += [*outcome.confirmed, *outcome.corrected]
        for sentence in self.ends:
            sentence.forget(outcome.spent)
        unclear = [one.id for one in dict.fromkeys(outcome.unclear) if one.status == OPEN and self._is_in_mind(one)]
        if unclear:
            advice = f"If that was a confirmation, type: credence verify {unclear[0]}"
            self.observed.problems.append(f"Still unconfirmed: {', '.join(unclear[:5])}. {advice}")

    def _is_in_mind(self, claim: Claim) -> bool:
        return claim.turn > self.turn - 5 or closeness(self.text, claim) >= 1

    def _doubt_again(self) -> None:
        earlier = dict(self.remembered)
        earlier |= {claim: claim.turn for claim in self.candidates if claim not in self.observed.cleared}
        done = set()
        for statement, sentence in list(doubted_by(self.ends, earlier, self.turn)):
            sentence.is_bare_claim = False
            sentence.forget(
                [one for one in sentence.mentions if one.is_name or is_same_value(one.forms, statement.forms)]
            )
            if statement in done:
                continue
            done.add(statement)
            kept = [one for one in self.remembered if not is_same_value(one.forms, statement.forms)]
            self.remembered = {one: self.remembered[one] for one in kept}
            if isinstance(statement, Claim):
                self._reopen(statement, sentence.text)
            else:
                statement.label, statement.doubt = "hedged", sentence.doubt
                statement.quote += f" … {sentence.text}"
                self._open(statement)

    def _is_said_again(self, statement: Statement) -> bool:
        """In other words, and from another source: "Dave also says 45 days"."""
        lately = (claim for claim in self.candidates if claim.status == OPEN and claim.turn >= self.turn - 1)
        return any(
            is_same_value(statement.forms, claim.forms)
            and stance.is_seconded(statement.quote)
            and closeness(statement.quote, claim) >= 1
            for claim in lately
        )

    def _register(self, statement: Statement) -> None:
        stored = _alike(self.registry, statement)
        twin = next((claim for claim in stored if is_same_claim(statement, claim)), None)
        if statement.label == "settled":
            # Telling the agent to use a doubted value is no second meaning for it.
            is_known = any(
                is_same_value(statement.forms, claim.forms)
                and (
                    closeness(statement.quote, claim) >= 0.6
                    or (len(statement.subject_stems) < 3 and claim.turn >= self.turn - 1)
                )
                for claim in stored
            )
            self.remembered |= {} if twin or is_known else {statement: self.turn}
        elif not twin and not self._is_said_again(statement):
            self._open(statement)
        elif (
            twin
            and statement.speaker == PERSON
            and statement.label == "hedged"
            and (twin.status != DISMISSED or twin.quote != statement.quote)
        ):
            self._reopen(twin, statement.quote)

    def _move_on(self) -> None:
        """A bare "go ahead" is no turn: what was in mind stays in mind."""
        topic, observed = content_stems(_NO_PLAIN_WORD.sub("", self.text[:_TOPIC_CHARACTERS])), self.observed
        if (
            len(topic) < 2
            and not observed.opened
            and not observed.cleared
            and self.turn not in self.remembered.values()
        ):
            return
        has_values = any(sentence.mentions for sentence in self.ends)
        is_follow_up = len(topic) < 8 and not has_values and _POINTS_BACK.search(self.text)
        for claim in self.candidates:
            is_carried_on = claim.turn == self.turn - 1 and is_follow_up
            if claim.blocks and claim.turn < self.turn and (is_carried_on or closeness(self.text, claim) >= 1.5):
                self.registry.bring_up(claim, self.turn)
        self.registry.remember(Recent(self.turn, topic, dict(list(self.remembered.items())[-_MOST_REMEMBERED:])))

    def take(self, speaker: str) -> None:
        if speaker == PERSON:
            self._clear()
            self._doubt_again()
        for index, sentence in enumerate(self.sentences):
            is_near_an_end = len(self.sentences) - index <= _MOST_REMEMBERED
            wanted = [mention for mention in sentence.mentions if mention.is_tracked or is_near_an_end]
            for mention in [*wanted, *[None] * sentence.is_bare_claim]:
                statement = statement_of(self.sentences, index, mention, self.question)
                statement.speaker = speaker
                if speaker == PERSON or statement.label != "settled":
                    self._register(statement)
        self._move_on()
        if self.refused:
            self.observed.problems.append(
                f"The cap on open claims is reached, so {len(self.refused)} more are not tracked, starting with"
                f" “{self.refused[0].quote}”. Clear some, or raise {CAP}."
            )


def observe(
    registry: Registry, sentences: list[Sentence], observed: Observed, question: str = "", speaker: str = PERSON
) -> None:
    """What anyone but the person says can only add claims."""
    with registry.writing():
        _Turn(registry, sentences, question, observed).take(speaker)


def track(registry: Registry, sentences: list[Sentence], speaker: str) -> list[Claim]:
    """In the caller's transaction: each value, or else each sentence. A known claim is returned as it is."""
    wanted: list[tuple[int, Mention | None]] = [(at, one) for at, said in enumerate(sentences) for one in said.mentions]
    observed, claims = Observed(), []
    recent, room = registry.recent(), _cap(observed) - registry.count(OPEN, of_conversation=True)
    if observed.problems:
        raise CredenceError(observed.problems[0])
    for index, mention in wanted or [(at, None) for at in range(len(sentences))]:
        statement = statement_of(sentences, index, mention)
        statement.label, statement.speaker = "hedged" if statement.doubt else "ghost", speaker
        twin = next((claim for claim in _alike(registry, statement) if is_same_claim(statement, claim)), None)
        if not twin and (room := room - 1) < 0:
            raise CredenceError(f"the cap on open claims is reached; clear some, or raise {CAP}")
        claims.append(twin or registry.add(statement, recent.turn))
    return claims


def register(registry: Registry, text: str, speaker: str) -> list[Claim]:
    if not (sentences := read_prompt(text)):
        raise CredenceError("there is nothing to register")
    with registry.writing():
        return track(registry, sentences, speaker)
