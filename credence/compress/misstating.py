"""The ways in which a summary says what its source does not, as far as words can show them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from credence.claims import stance
from credence.claims.forms import forms_of
from credence.claims.hedges import any_of, confirms
from credence.claims.stated import stated_values
from credence.claims.statement import EXACT
from credence.claims.subjects import content_stems
from credence.compress.directions import FAILURE, PROHIBITION
from credence.compress.facts import Fact, Reading, Said
from credence.compress.quoting import NEGATION, quote_of

_DONE = any_of(r"(?:is|are|was|were|been) (?:all |now )?(?:done|finished|completed?|migrated|fixed|shipped|resolved)")
_ANY_DONE = any_of(r"done|finish\w*|complet\w+|migrated|fixed|shipped|resolved")
_ALL_DONE = any_of(r"(?:all|everything|task|work|job|migration)(?: \w+){0,4} (?:done|finished|completed?)")
_AS_PAST = any_of(r"not|wrong\w*|instead|earlier|original\w*|initial\w*|first|old|correct\w+|was|were|from|thought")
_AGAINST = any_of(
    r"avoid\w*|untouched|off.limits|leave|left|alone|fail\w*|unable|block\w*|forbid\w*|pending|yet|skip\w*"
)


def _units(value: str) -> dict[str, set[str]]:
    return {form: set(filter(None, units)) for form, (how, *units) in forms_of(value).items() if how == EXACT}


def _is_anothers(fact: Fact, clause: str, sentence: str, others: Sequence[Fact]) -> bool:
    """Its clause has the words of another value's subject, and none of its own."""
    said = content_stems(clause) - content_stems(fact.value)
    if not said or said & content_stems(quote_of(fact).line):
        return False
    subjects = (content_stems(quote_of(other).line) for other in others if other.value not in sentence)
    return any(3 * len(said & theirs) >= 2 * len(said) and not said & fact.stems - theirs for theirs in subjects)


def misstates(fact: Fact, clause: str, sentence: str, others: Sequence[Fact]) -> bool:
    """Of a clause that holds the fact's value."""
    source = " ".join(place.said.text for place in fact.places[:20])
    if fact.is_superseded:
        return not _AS_PAST.search(clause)
    if fact.is_outdated or clause.strip("- .").partition(" (unconf")[0] in source:
        return False
    lead, own_lead = clause.partition(fact.value)[0], quote_of(fact).line.partition(fact.value)[0]
    lost_not = NEGATION.search(own_lead) and not stance.doubt_of(own_lead) and not NEGATION.search(sentence)
    gained_not = re.search(r"(?:\w not|n['’]t)(?: \w+){0,2} $", lead) and not NEGATION.search(source)
    is_called_done = _DONE.search(clause) and not NEGATION.search(clause) and not _ANY_DONE.search(source)
    is_called_checked = fact.in_doubt and confirms(clause) and not NEGATION.search(clause)
    is_changed = (lost_not and not _AGAINST.search(sentence)) or (gained_not and not stance.doubt_of(clause))
    return bool(is_changed or is_called_done or is_called_checked or _is_anothers(fact, clause, sentence, others))


class Source:
    """What a whole conversation says, indexed so that one sentence of a summary is checked in constant time."""

    def __init__(self, reading: Reading, text: str) -> None:
        self._is_done = bool(_ALL_DONE.search(text))
        self._units: dict[str, list[set[str]]] = defaultdict(list)
        self._denials: dict[str, dict[frozenset[str], Said]] = defaultdict(dict)
        for said in reading.said:
            for span, _ in stated_values(said.text):
                for number, units in _units(span.of(said.text)).items():
                    self._units[number] += [] if units in self._units[number] else [units]
            for denied in self._denials_in(said.text):
                del self._denials[min(denied)][denied]  # It was allowed, or managed, later.
            if NEGATION.search(said.text) and (found := PROHIBITION.search(said.text) or FAILURE.search(said.text)):
                self._note_denial(said, found)

    def _note_denial(self, said: Said, found: re.Match[str]) -> None:
        after = content_stems(re.split(r"[,;.]", said.text[found.start() :].lstrip(",; "))[0]) - {"never"}
        subject = re.match(r"\W*(?:the )?(\w+)", said.text, re.I)
        stems = frozenset(
            after | (content_stems(subject[1]) if subject and found.re.pattern == FAILURE.pattern else set())
        )
        if len(stems) > 1:
            self._denials[min(stems)][stems] = said

    def _denials_in(self, sentence: str) -> list[frozenset[str]]:
        if NEGATION.search(sentence) or _AGAINST.search(sentence):
            return []
        stems = content_stems(sentence)
        return [denied for stem in stems for denied in self._denials.get(stem, ()) if denied <= stems]

    def denial_lost(self, sentence: str) -> Said | None:
        """The prohibition or failure that the sentence turns into its opposite."""
        return next((self._denials[min(denied)][denied] for denied in self._denials_in(sentence)), None)

    def is_contradicted(self, sentence: str) -> bool:
        """It calls all the work done, or gives a figure in a unit that the source never gives it in."""
        if _ALL_DONE.search(sentence) and not self._is_done and not NEGATION.search(sentence):
            return True
        said = (pair for span, _ in stated_values(sentence) for pair in _units(span.of(sentence)).items())
        return any(
            units and (known := self._units.get(number)) and all(theirs and not theirs & units for theirs in known)
            for number, units in said
        )
