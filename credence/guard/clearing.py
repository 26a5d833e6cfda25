"""Which claims do a person's plain words confirm or correct? Where that is unclear, none: a wrong clear is silent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from credence.claims import stance
from credence.guard.reading import Clause, Mention, Sentence
from credence.guard.references import (
    best_named,
    closeness,
    could_replace,
    counts_something_else,
    has_other_subject,
    is_elsewhere,
    is_same_value,
    is_whole_value,
    names_id,
    strangeness,
)
from credence.store.claim import CORRECTED, OPEN, Claim

_EVERY = re.compile(
    r"\b(?:both|all)(?: of)?(?: them| those| these| it| three| four| numbers| values| figures)?"
    r"(?:$|[.,:;!]| (?:are|were|is|correct|right|confirmed|verified|good|check|match|in the|against))",
    re.I,
)
_THE_REST = re.compile(r"\b(?:other|rest|second one|first one|haven['’]?t got to)\b", re.I)


@dataclass
class Outcome:
    confirmed: dict[Claim, str] = field(default_factory=dict)
    corrected: dict[Claim, tuple[str, str]] = field(default_factory=dict)
    """The new value, and the person's words."""
    unclear: list[Claim] = field(default_factory=list)
    """The words may have been meant for these."""
    spent: list[Mention] = field(default_factory=list)
    """Values that are accounted for, and so are no new claims."""


def _text(clauses: list[Clause]) -> str:
    return ", ".join(clause.text for clause in clauses)


def _tells_of_a_check(clause: Clause) -> bool:
    is_correction = stance.corrects(clause.text) or any(mention.is_denied for mention in clause.mentions)
    return clause.reports_check or is_correction or stance.tells_of_looking(clause.text)


def _reports(sentences: list[Sentence], claims: list[Claim]) -> Iterator[tuple[list[Clause], list[Claim]]]:
    """Each run of clauses that reports a check, and the claims that it may settle."""
    run: list[Clause] = []
    for after in [*(clause for sentence in sentences for clause in sentence.clauses), None]:
        if after and not (after.is_unsure or after.is_question or after.is_instruction):
            run.append(after)
            continue
        # A sentence beside the report is part of it only if it has a value or agrees.
        telling = {one.sentence for one in run if one.mentions or _tells_of_a_check(one) or stance.agrees(one.text)}
        report, run = [clause for clause in run if clause.sentence in telling], []
        if not any(map(_tells_of_a_check, report)) or report[-1].text.endswith("?"):
            continue
        if not after or not after.is_unsure or after.is_decision or _THE_REST.search(after.text):
            yield report, claims
        elif doubted := best_named(after.text, after.mentions, claims):
            # "The limit is confirmed, but the timeout is still a guess."
            yield report, [claim for claim in claims if claim not in doubted]
        elif after.mentions or (strangeness(after.text, claims[0]) > 2 and after.sentence is not report[-1].sentence):
            yield report, claims


class _Report:
    def __init__(self, clauses: list[Clause], claims: list[Claim], turn: int, outcome: Outcome) -> None:
        self.clauses, self.text, self.turn, self.outcome = clauses, _text(clauses), turn, outcome
        self.said = " ".join(dict.fromkeys(clause.sentence for clause in clauses))
        self.claims = [claim for claim in claims if names_id(self.text, claim) or not self._is_elsewhere(claim)]
        last = max((claim.turn for claim in claims if claim.status == OPEN), default=0)
        self.in_mind = [claim for claim in self.claims if claim.turn == last and claim.status == OPEN]
        self.is_firm = any(clause.reports_check for clause in clauses)
        self.has_document, self.agrees = stance.names_document(self.text), stance.agrees(self.text)

    def _is_elsewhere(self, claim: Claim) -> bool:
        """Our own code, mocks and tests only repeat what we believed, unless the claim was about them."""
        is_own_work = any(word not in claim.quote.lower() for word in stance.own_work_in(self.text))
        return is_own_work or (is_elsewhere(self.said, claim) and not stance.agrees_outright(self.text))

    def _is_about(self, claim: Claim, clause: Clause, leeway: float) -> bool:
        """The clause with the result says little that the claim did not. How the check was made may be told freely."""
        if names_id(self.text, claim):
            return True
        close, is_last = closeness(self.text, claim), claim in self.in_mind and claim.turn >= self.turn - 1
        if close < 0.6 and not is_last and (claim not in self.in_mind or strangeness(self.text, claim) > 1 + leeway):
            return False
        result = stance.result_in(clause.text)
        if has_other_subject(result, claim) and not stance.agrees_outright(self.text):
            return False
        allowed = leeway + max(0, min(closeness(result, claim), 3) - 1) - (not self.is_firm) / 2
        if len(self.clauses) == 1 and result == clause.text and is_last:
            allowed += 0.5  # One clause holds both how and what.
        return strangeness(result, claim) <= max(allowed, 0)

    def _one_of(self, fitting: list[Claim], clause: Clause) -> list[Claim]:
        for text in (clause.text, self.text):
            fitting = best_named(stance.without_stance(text), [], fitting) or fitting
        hedged = [claim for claim in fitting if claim in self.in_mind and claim.doubt and claim.values]
        fitting = hedged or [claim for claim in fitting if claim.status == OPEN] or fitting
        self.outcome.unclear += fitting if fitting[1:] else []
        return [] if fitting[1:] else fitting

    def _repeated(self, clause: Clause, mention: Mention, same: list[Claim]) -> None:
        leeway = self.has_document + 2 * (stance.agrees_outright(self.text) or stance.checked_it(self.text))
        is_other_thing = [
            claim
            for claim in same
            if counts_something_else(mention, claim) and leeway < 2 and closeness(clause.text, claim) < 1
        ]
        fitting = [claim for claim in same if claim not in is_other_thing and self._is_about(claim, clause, leeway)]
        self.outcome.unclear += [] if fitting else same
        for claim in fitting if _EVERY.search(self.text) else self._one_of(fitting, clause):
            self.outcome.spent.append(mention)
            if is_whole_value(mention.forms, claim.forms):
                self.outcome.confirmed[claim] = self.said
            else:
                self.outcome.corrected[claim] = (mention.text, self.said)

    def _replacing(self, clause: Clause, mention: Mention, denied: list[Claim], has_settled: bool) -> None:
        settled = {*self.outcome.confirmed, *self.outcome.corrected, *self.outcome.unclear}
        fitting = [
            claim
            for claim in self.claims
            if claim.status != CORRECTED and claim not in settled and could_replace(mention.forms, claim.forms)
        ]
        leeway = stance.corrects(self.text) + (self.has_document or mention.is_name)
        meant = [claim for claim in fitting if claim in denied] or [
            claim
            for claim in fitting
            if not counts_something_else(mention, claim)
            and self._is_about(claim, clause, leeway if claim.status == OPEN else 0)
            and (closeness(clause.text, claim) >= 1 or not has_settled)
        ]
        for claim in self._one_of(meant, clause):
            self.outcome.corrected[claim] = (mention.text, self.said)
            self.outcome.spent.append(mention)

    def _agreed_to(self, has_values: bool) -> None:
        """With no value repeated: "the timeout is right", "checked, both are correct"."""
        open_claims = [claim for claim in self.claims if claim.status == OPEN and claim not in self.outcome.corrected]
        leeway = 2 + 2 * stance.agrees_with_self(self.text) + self.has_document
        for clause in self.clauses:
            if not stance.agrees(clause.text) or clause.mentions:
                continue
            named = best_named(stance.without_stance(clause.text), [], self.claims)
            if not named and has_values and not stance.agrees_with_self(self.text):
                continue
            named = named or best_named(stance.without_stance(self.text), [], self.claims)
            meant = self.in_mind if _EVERY.search(self.text) and not named[:1] else named or self.in_mind
            # With neither value nor subject to go by, all of it must be about the check.
            strange = self.text if not named else clause.text
            meant = [
                claim
                for claim in meant
                if claim in open_claims
                and self._is_about(claim, clause, leeway - 1)
                and strangeness(strange, claim) <= 2 * leeway - 2
            ]
            chosen = meant if _EVERY.search(self.text) else self._one_of(meant, clause)
            self.outcome.confirmed |= dict.fromkeys(chosen, self.said)

    def settle(self) -> None:
        before, denied, fresh = len(self.outcome.spent), list[Claim](), list[tuple[Clause, Mention]]()
        for clause in self.clauses:
            for mention in clause.mentions:
                same = [claim for claim in self.claims if is_same_value(mention.forms, claim.forms)]
                if mention.is_denied:
                    denied += [claim for claim in same if claim in self.in_mind or closeness(self.text, claim) >= 0.6]
                    self.outcome.spent += [mention] * bool(same)
                    before += bool(same)
                elif same:
                    self._repeated(clause, mention, same)
                elif not (self.agrees and (mention.is_name or stance.agrees_with_self(self.text))):
                    fresh.append((clause, mention))
        # A check's result comes last ("MSH-12 says 2.5"), and is more often a figure than a name.
        for clause, mention in sorted(fresh, key=lambda found: not found[1].is_name)[::-1]:
            self._replacing(clause, mention, denied, len(self.outcome.spent) > before)
        if self.agrees and not denied:
            self._agreed_to(any(not one.is_name for clause in self.clauses for one in clause.mentions))


def settled_by(sentences: list[Sentence], claims: list[Claim], turn: int) -> Outcome:
    outcome = Outcome()
    for clauses, within_reach in _reports(sentences, claims) if claims else ():
        _Report(clauses, within_reach, turn, outcome).settle()
    plain = [
        clause
        for sentence in sentences
        for clause in sentence.clauses
        if not (clause.is_unsure or clause.is_instruction)
    ]
    if any(stance.agrees(clause.text) for clause in plain):
        repeated = [mention.forms for clause in plain for mention in clause.mentions]
        outcome.unclear += [claim for claim in claims if any(is_same_value(forms, claim.forms) for forms in repeated)]
    return outcome
