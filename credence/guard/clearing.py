"""What a person's plain words do to earlier claims: confirm, correct or reopen them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from credence.claims import stance
from credence.claims.statement import Statement
from credence.guard.reading import Clause, Mention, Sentence
from credence.guard.references import closeness, could_replace, is_same_value, is_whole_value, strangeness
from credence.store.claim import CONFIRMED, OPEN, Claim

Earlier = TypeVar("Earlier", bound=Statement)

_DENIED_BEFORE = re.compile(
    r"(?:\bnot|n['’]?t|instead of|rather than|no longer|\bsaid|\bnever)(?: the| an?)? \W?$", re.I
)
_DENIED_AFTER = re.compile(
    r"\W? (?:was|is)(?:n['’]?t| not| way)? ?(?:wrong|off|incorrect|dropped|old|outdated|right(?<=t right))", re.I
)
_EVERY = re.compile(
    r"\b(?:both|all)(?: of)?(?: them| those| these| it| three| four| numbers| values| figures)?"
    r"(?:$|[.,:;!]| (?:are|were|is|correct|right|confirmed|verified|good|check|match|in the|against))",
    re.I,
)
_THE_REST = re.compile(r"\b(?:other|rest|second one|first one)\b", re.I)
_REVISITS = re.compile(
    r"\b(?:wait|hang on|hold on|hm+|ugh|uh|oops|actually|realised|realized|again|any ?more|no longer|now|btw|tbh"
    r"|second thoughts?|should say)\b|\^|^\(",
    re.I,
)
_THAT = re.compile(r"\b(?:that|those|thats|it|its|number|figure|value)\b", re.I)
_CLAIM_ID = re.compile(r"\bc\d+\b", re.I)
_NAMES_IT, _LATELY = 0.6, 3


@dataclass
class Part:
    sentence: Sentence
    clause: Clause

    @property
    def mentions(self) -> list[Mention]:
        return [one for one in self.sentence.mentions if self.sentence.clause_of(one.place) is self.clause]

    def denies(self, mention: Mention) -> bool:
        text = self.sentence.text
        return bool(_DENIED_BEFORE.search(text[: mention.place.start]) or _DENIED_AFTER.match(text, mention.place.end))


@dataclass
class Outcome:
    confirmed: dict[Claim, str] = field(default_factory=dict)
    corrected: dict[Claim, tuple[str, str]] = field(default_factory=dict)
    """The new value, and the person's words."""
    is_ambiguous: bool = False
    spent: list[Mention] = field(default_factory=list)
    """Values that these have accounted for, and that are no new claims."""


def _text(parts: list[Part]) -> str:
    return ", ".join(part.clause.text for part in parts)


def _named(text: str, mentions: list[Mention], earlier: list[Earlier]) -> list[Earlier]:
    """Those that the words name best, by value or by subject."""
    ids = {found.lower() for found in _CLAIM_ID.findall(text)}
    scores = [
        closeness(text, one)
        + 1.5 * any(is_same_value(mention.forms, one.forms) for mention in mentions)
        + 9 * (isinstance(one, Claim) and one.id in ids)
        for one in earlier
    ]
    best = max([_NAMES_IT, *scores])
    return [one for one, score in zip(earlier, scores, strict=True) if score == best]


def _checks(parts: list[Part], claims: list[Claim]) -> Iterator[tuple[list[Part], list[Claim]]]:
    """Each stretch that reports a check and its result, and the claims that a doubt right after it is about."""
    run: list[Part] = []
    for part in [*parts, None]:
        if part and not (part.clause.is_unsure or part.clause.is_question or part.clause.is_instruction):
            run.append(part)
            continue
        is_check = any(one.clause.reports_check or stance.corrects(one.clause.text) for one in run)
        is_check = is_check or any(one.denies(mention) for one in run for mention in one.mentions)
        is_check = is_check or any(stance.tells_of_looking(one.clause.text) for one in run)
        if is_check and not (
            run[-1].sentence.text.endswith("?") and (not part or part.sentence is not run[-1].sentence)
        ):
            if not part or not part.clause.is_unsure or part.clause.is_decision or _THE_REST.search(part.clause.text):
                yield run, []
            elif doubted := _named(part.clause.text, part.mentions, claims):
                yield run, doubted
            elif (
                any(one.mentions for one in run)
                and (part.mentions or part.sentence is not run[-1].sentence)
                and not part.sentence.doubts_another
            ):
                yield run, []
        run = []


def _could_correct(mention: Mention, claim: Claim) -> bool:
    """14 pharmacies correct no count of lines."""
    counts_other = not mention.is_name and [""] in (units for _, *units in mention.forms.values())
    return could_replace(mention.forms, claim.forms) and not (counts_other and strangeness(mention.text, claim))


def _settle(run: list[Part], claims: list[Claim], turn: int, outcome: Outcome) -> None:
    text, said = _text(run), " ".join(dict.fromkeys(part.sentence.text for part in run))
    last = max((claim.turn for claim in claims if claim.status == OPEN), default=0)
    in_mind = [claim for claim in claims if claim.turn == last and claim.status == OPEN]

    def is_meant(claim: Claim, most_strange: int) -> bool:
        strange, close = strangeness(text, claim), closeness(text, claim)
        if close >= _NAMES_IT and (close >= 1.5 or strange <= most_strange / 2 + 2 * close or claim.turn >= turn - 1):
            return True
        return claim in in_mind and strange <= (most_strange if claim.turn >= turn - 1 else most_strange // 2)

    values = [(part, mention) for part in run for mention in part.mentions]
    denied, fresh, is_settled = list[Claim](), list[tuple[Part, Mention]](), False
    for part, mention in values:
        same = [claim for claim in claims if is_same_value(mention.forms, claim.forms) and is_meant(claim, 8)]
        same = (_named(part.clause.text, [], same) or _named(text, [], same) or same) if same[1:] else same
        if not same:
            fresh += [] if part.denies(mention) else [(part, mention)]
        elif part.denies(mention):
            denied += same
        elif len(same) == 1 and not is_whole_value(mention.forms, same[0].forms):
            outcome.corrected[same[0]] = (mention.text, said)
            is_settled = True
        elif same[1:] and not _EVERY.search(text):
            outcome.is_ambiguous = True
        else:
            outcome.confirmed |= dict.fromkeys(same, said)
            is_settled = True
        outcome.spent += [mention] if same else []
    left = [claim for claim in claims if claim not in outcome.confirmed and claim.status in (OPEN, CONFIRMED)]
    agrees = stance.agrees(text)
    is_firm = stance.reports_check(text) or stance.corrects(text) or bool(denied)
    if stance.agrees_with_self(text) and agrees:
        fresh = []
    # The result of a check comes last: "clause 14 says 180".
    for part, mention in sorted(fresh, key=lambda found: not found[1].is_name)[::-1]:
        fitting = [claim for claim in left if _could_correct(mention, claim) and claim not in outcome.corrected]
        meant = [claim for claim in fitting if claim in denied] or _named(part.clause.text, [], fitting)
        if not meant and not is_settled:
            meant = _named(text, [], fitting) or [claim for claim in fitting if claim in in_mind]
        meant = [claim for claim in meant if claim in denied or is_meant(claim, 6 if is_firm else 2)]
        is_aside = (agrees and mention.is_name) or (
            is_settled and closeness(part.clause.text, meant[0]) < 1 if meant else False
        )
        if len(meant) == 1 and not is_aside:
            outcome.corrected[meant[0]] = (mention.text, said)
            outcome.spent.append(mention)
            is_settled = True
    if not agrees or denied:
        return
    left = [claim for claim in left if claim not in outcome.corrected]
    named = [
        _named(stance.without_stance(part.clause.text), [], claims)
        for part in run
        if not part.mentions or not is_settled
    ]
    named = [found for found in named if found and (not is_settled or closeness(text, found[0]) >= 2)]
    if _EVERY.search(text):
        named = [[claim] for claim in in_mind]
    hedged = [claim for claim in in_mind if claim.doubt and claim.values] or in_mind
    for found in named or ([] if is_settled else [hedged]):
        meant = [
            claim
            for claim in found
            if claim in left
            and (is_meant(claim, 8 if stance.agrees_with_self(text) else 2) or claim.id in text.lower())
        ]
        outcome.is_ambiguous |= len(meant) > 1
        outcome.confirmed |= dict.fromkeys(meant if len(meant) == 1 else [], said)


def _parts(sentences: list[Sentence]) -> list[Part]:
    return [Part(sentence, clause) for sentence in sentences for clause in sentence.clauses]


def settled_by(sentences: list[Sentence], claims: list[Claim], turn: int) -> Outcome:
    outcome = Outcome()
    for run, doubted in _checks(_parts(sentences), claims) if claims else ():
        if not doubted:
            _settle(run, claims, turn, outcome)
        elif _named(_text(run), [mention for part in run for mention in part.mentions], claims) not in ([], doubted):
            _settle(run, [claim for claim in claims if claim not in doubted], turn, outcome)
    return outcome


def doubted_by(
    sentences: list[Sentence], earlier: dict[Statement, int], turn: int
) -> Iterator[tuple[Statement, Sentence]]:
    """Earlier statements, given with the prompt in which each last came up, that a sentence now casts doubt on."""
    last = [one for one, said_at in earlier.items() if said_at == turn - 1 and one.values]
    is_revisit = any(_REVISITS.search(sentence.text) for sentence in sentences[:2])
    for sentence in sentences:
        if not sentence.doubt and not (is_revisit and (sentence.score or 0) > 0.9):
            continue
        for clause in [one for one in sentence.clauses if one.doubt and not one.is_decision] or sentence.clauses:
            text = clause.text if len(sentences) > 1 or sentence.mentions[1:] else sentence.text
            mentions = Part(sentence, clause).mentions or (sentence.mentions if text is sentence.text else [])
            own = [one for one in mentions if one.is_tracked and not one.is_name]
            found = []
            for one in _named(text, mentions, list(earlier)):
                has_value = any(is_same_value(mention.forms, one.forms) for mention in mentions)
                close, is_recent = closeness(text, one), turn - earlier[one] <= _LATELY
                if (
                    has_value
                    and (
                        (is_recent and strangeness(text, one) < 3) or close >= _NAMES_IT or (one in last and is_revisit)
                    )
                ) or (
                    not any(mention.is_tracked for mention in mentions)
                    and (close >= 1.6 or (one in last and (is_revisit or sentence.doubts_another)))
                ):
                    found.append(one)
            points_back = sentence.doubts_another and (
                sentence is sentences[0] and not any(later.mentions for later in sentences[1:2])
            )
            if (
                not found
                and ((points_back and not own) or (is_revisit and (not own or _THAT.search(sentences[0].text))))
                and not _named(text, mentions, list(earlier))
            ):
                found = last
            yield from ((one, sentence) for one in found)
