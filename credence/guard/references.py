"""Which earlier statement do these words mean?"""

import re
from functools import lru_cache
from typing import TypeVar

from credence.claims.forms import Forms
from credence.claims.stance import proper_names, things_checked, without_neutral_words, without_stance
from credence.claims.statement import AROUND, CONVERTED, EXACT, GENERAL, KIN, REMOTE, SUBJECT, TEXT, Statement
from credence.claims.subjects import content_stems, content_words
from credence.claims.units import DIMENSIONS, units_named
from credence.claims.words import flattened, stem
from credence.guard.reading import Mention
from credence.store.claim import DISMISSED, Claim
from credence.store.registry import Registry

Earlier = TypeVar("Earlier", bound=Statement)

_FIRST_WORD = re.compile(r"(?:^|[.!?:] )[A-Z][a-z]+,? (?!confirmed)")
_SUBJECT = re.compile(r"\b(?:the|their) ((?:[\w-]+ ){1,3})(?:is|are|was|were) (?:\w+ )?\W?\d", re.I)
_MOST_CANDIDATES = 12
_WORTH = {SUBJECT: 1.0, GENERAL: 0.6, KIN: 0.3, AROUND: 0.25, REMOTE: 0.0}
_DIMENSION = {names.split()[0]: name for name, units in DIMENSIONS.items() for names in units}


def _as_said(forms: Forms) -> Forms:
    """The figures as they were said, or the spellings of a value that is no figure."""
    return {form: how for form, how in forms.items() if how[0] == EXACT} or forms


def _dimensions(forms: Forms) -> set[str]:
    said = list(_as_said(forms).values())
    if any(how == TEXT for how, *_ in said):
        return {TEXT}
    return {_DIMENSION.get(unit, "count") for _, *units in said for unit in units}


def is_same_value(said: Forms, earlier: Forms) -> bool:
    for form, (how, *units) in _as_said(said).items():
        if form in earlier:
            their_how, *theirs = earlier[form]
            # A bare 7200 may be 2 hours; a bare 2 is not 120 minutes.
            is_plain = CONVERTED not in (how, their_how) or len(form) > 2
            if set(units) & set(theirs) or (is_plain and not (units and theirs)):
                return True
    return False


def is_whole_value(said: Forms, earlier: Forms) -> bool:
    """Not just one end of a range, which leaves the rest of it wrong."""
    ranges = [sum(how[0] == EXACT for how in forms.values()) > 1 for forms in (said, earlier)]
    return is_same_value(said, earlier) and ranges[0] >= ranges[1]


def could_replace(said: Forms, earlier: Forms) -> bool:
    """A duration corrects a duration, and a name a name."""
    new, old = _dimensions(said), _dimensions(earlier)
    if (TEXT in new) != (TEXT in old):
        # 14.11 reads as a figure, and 14.11.2 as text.
        return not (new and old) and any(form[0].isdigit() for form in (said if new else earlier))
    is_rate = [{"count", "time"} <= dimensions for dimensions in (new, old)]
    return bool(earlier) and (not new or not old or (bool(new & old) and is_rate[0] <= is_rate[1]))


_stems_of = lru_cache(maxsize=64)(content_stems)  # One text is held against many claims.


def closeness(text: str, statement: Statement) -> float:
    return sum(_WORTH[statement.terms[one]] for one in _stems_of(text) if one in statement.terms)


def names_id(text: str, statement: Statement) -> bool:
    return isinstance(statement, Claim) and statement.id in flattened(text).split()


def best_named(text: str, mentions: list[Mention], earlier: list[Earlier]) -> list[Earlier]:
    """Those that the words name best: by id, by value or by subject."""
    scores = [
        closeness(text, one)
        + 1.5 * any(is_same_value(mention.forms, one.forms) for mention in mentions)
        + 9 * names_id(text, one)
        for one in earlier
    ]
    best = max([_WORTH[GENERAL], *scores])
    return [one for one, score in zip(earlier, scores, strict=True) if score == best]


def is_elsewhere(text: str, statement: Statement) -> bool:
    """It speaks of something that the statement did not: "our proxy", or Shopify where that had HubSpot."""
    if any(strangeness(thing, statement) for thing in things_checked(text)):
        return True
    # A sentence's first word may have a capital only for standing first.
    ours, theirs = proper_names(statement.quote), proper_names(_FIRST_WORD.sub(" ", text))
    is_new = any(stem(name) not in statement.terms for name in theirs)
    return is_new and bool(ours) and not any(name.lower() in text.lower() for name in ours)


def has_other_subject(clause: str, statement: Statement) -> bool:
    """ "The page size is 100" says nothing of the rate limit."""
    subject = _SUBJECT.search(clause)
    said = content_stems(without_neutral_words(subject[1])) if subject else set()
    return bool(said - statement.terms.keys()) and not said & statement.subject_stems


def counts_something_else(mention: Mention, statement: Statement) -> bool:
    """12 consumers are not 12 partitions."""
    return not mention.is_name and "count" in _dimensions(mention.forms) and strangeness(mention.text, statement) > 0


def strangeness(text: str, statement: Statement) -> int:
    """How many words of the text speak of something else."""
    bare = without_neutral_words(without_stance(re.sub(r"\S*[\d_]\S*", " ", text)))
    said = {stem(word) for word in content_words(bare) if not units_named(word)}
    return sum(statement.terms.get(one, REMOTE) == REMOTE for one in said)


def is_same_claim(new: Statement, earlier: Statement) -> bool:
    if new.quote == earlier.quote and new.values == earlier.values:
        return True
    ours, theirs = new.subject_stems, earlier.subject_stems
    if not new.forms and not earlier.forms:
        return len(ours & theirs) >= 0.7 * len(ours | theirs)
    # "Stripe's rate limit" and "GitHub's rate limit" differ, though both are 100.
    specific = [
        {stem for stem in stems if one.terms[stem] == SUBJECT} for one, stems in ((new, ours), (earlier, theirs))
    ]
    differ = specific[0] - theirs and specific[1] - ours
    is_alike = not differ and (ours & theirs or not ours or not theirs)
    return (
        bool(is_alike)
        and is_same_value(new.forms, earlier.forms)
        and not (_numbered(new) - _numbered(earlier) and _numbered(earlier) - _numbered(new))
    )


def _numbered(statement: Statement) -> set[str]:
    """Names such as shard7 tell claims apart, and have no stem of their own."""
    return set(re.findall(r"\w*\d\w*", statement.quote.replace("".join(statement.values[:1]), "")))


def candidates(registry: Registry, text: str, mentions: list[Mention]) -> list[Claim]:
    """The few stored claims that the text might mean: by value, by subject or by id."""
    by_value = registry.with_keys(word for mention in mentions for form in mention.forms for word in form.split())
    by_value.sort(key=lambda claim: (-closeness(text, claim), -claim.turn))
    found = by_value[: 4 * _MOST_CANDIDATES] + registry.about(content_stems(text), _MOST_CANDIDATES)
    return [
        claim
        for claim in {one.number: one for one in found + registry.named_in(text)}.values()
        if claim.status != DISMISSED
    ]


def claims_touched(registry: Registry, text: str) -> list[Claim]:
    """Those whose subject the text speaks of."""
    return [claim for claim in candidates(registry, text, []) if closeness(text, claim) >= 1 or names_id(text, claim)]
