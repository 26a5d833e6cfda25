"""A prompt as clauses and the values in them, each judged by its wording alone."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from credence.claims import stance
from credence.claims.forms import forms_of
from credence.claims.hedges import approximation_before
from credence.claims.pieces import FENCED_CODE, LOG_LINE, require_within_limit, worth_reading
from credence.claims.secrets import without_secrets
from credence.claims.sentences import Span, clauses
from credence.claims.stated import stated_values
from credence.claims.statement import EXACT, Statement
from credence.claims.subjects import content_words, kind_of, terms_of
from credence.guard.messages import MARK
from credence.store.registry import PERSON

_NOT_THE_PERSONS = re.compile(
    rf"{re.escape(MARK)}[^\n]*|{FENCED_CODE.pattern}|<(task-notification|system-reminder)>.*?(?:</\1>|\Z)",
    re.M | re.S,
)
_PLAIN_HEDGE = re.compile(r"probabl|maybe|think|iirc|guess|believe|not sure|unconfirmed|roughly|about \d", re.I)
_POINTS_AT = re.compile(r"\b(?:th(?:at|is|ese|ose|em)|it|both|all|either|number|figure|value|above|below)s?\b|\^", re.I)
_MOST_SUBJECT_WORDS, _NEIGHBOURS = 14, 3


@dataclass
class Clause:
    place: Span
    sentence: str
    mentions: list["Mention"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.place.of(self.sentence)

    @cached_property
    def doubt(self) -> str | None:
        return stance.doubt_of(self.text)

    @cached_property
    def is_unsure(self) -> bool:
        return bool(self.doubt) or stance.is_inconclusive(self.text)

    @cached_property
    def is_decision(self) -> bool:
        return stance.is_decision(self.text)

    @property
    def is_instruction(self) -> bool:
        return self.is_decision and not stance.tells_of_looking(self.text)

    @cached_property
    def is_question(self) -> bool:
        return stance.is_question(self.text)

    @cached_property
    def reports_check(self) -> bool:
        return not self.is_unsure and not self.is_question and stance.reports_check(self.text)


@dataclass(eq=False)
class Mention:
    place: Span
    text: str
    is_name: bool
    doubt: str | None = None
    label: str = "settled"
    is_denied: bool = False

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        return forms_of(self.text)

    @property
    def is_tracked(self) -> bool:
        return self.label != "settled"


@dataclass
class Sentence:
    text: str
    is_bare_claim: bool = False
    """It is in doubt, and has no value: "the leak is probably in the pool"."""
    score: float | None = None
    """From the classifier, if that has read it."""

    @cached_property
    def clauses(self) -> list[Clause]:
        whole = Span(0, len(self.text))
        return [Clause(place, self.text) for place in clauses(self.text, whole) or [whole]]

    @property
    def mentions(self) -> list[Mention]:
        return [mention for clause in self.clauses for mention in clause.mentions]

    def mention(self, place: Span, *, is_name: bool) -> Mention:
        is_denied = stance.denies(self.text[: place.start], self.text[place.end :])
        self.clause_of(place).mentions.append(
            found := Mention(place, place.of(self.text), is_name, is_denied=is_denied)
        )
        return found

    def forget(self, mentions: list[Mention]) -> None:
        for clause in self.clauses:
            clause.mentions = [mention for mention in clause.mentions if mention not in mentions]

    def clause_of(self, place: Span) -> Clause:
        return next((clause for clause in self.clauses if place.start < clause.place.end), self.clauses[-1])

    def has_figure_by(self, place: Span) -> bool:
        """A name before a figure in its clause is what the figure is about."""
        clause = self.clause_of(place).place
        return any(not one.is_name and place.start < one.place.start < clause.end for one in self.mentions)

    @cached_property
    def doubt(self) -> str | None:
        return next((clause.doubt for clause in self.clauses if clause.doubt and not clause.is_decision), None)

    @property
    def _opens_with_it(self) -> bool:
        first = self.clauses[0].text
        return bool(_POINTS_AT.search(first if len(content_words(first)) > 2 else self.text))

    @property
    def is_doubt_of_its_own(self) -> bool:
        """ "The leak is probably in the pool", as against "don't hold me to that"."""
        is_of_substance = len(content_words(self.text)) > 1 and not self.clauses[0].is_question
        return bool(self.doubt) and is_of_substance and not self.doubts_another

    @property
    def doubts_another(self) -> bool:
        """It casts doubt on something said elsewhere: "don't hold me to that"."""
        is_bare = len(content_words(self.text.replace(self.doubt or "", ""))) < 3 or self._opens_with_it
        return bool(self.doubt and is_bare) and all(mention.is_name for mention in self.mentions)

    @property
    def may_hold_claim(self) -> bool:
        if self.doubt or stance.names_outsider(self.text):
            return True
        return bool(self.mentions) and not all(clause.is_decision or clause.is_question for clause in self.clauses)


def _doubt_on(mention: Mention, sentence: Sentence, neighbours: list[Sentence]) -> str | None:
    clause = sentence.clause_of(mention.place)
    if clause.is_decision or clause.reports_check or (clause.is_question and not clause.doubt):
        return None
    if own := clause.doubt or approximation_before(sentence.text, mention.place.start):
        return own
    is_checked = any(other.reports_check for other in sentence.clauses if other.place.start < clause.place.start)
    if sentence.doubt and not (is_checked and len(sentence.mentions) > 1):
        return sentence.doubt
    if is_checked or stance.is_decision(sentence.text):
        return None
    if sentence.text.rstrip().endswith("?") and clause is sentence.clauses[-1]:
        return "?"
    return next((other.doubt for other in neighbours if other.doubts_another), None)


def read_prompt(prompt: str) -> list[Sentence]:
    require_within_limit(len(prompt))
    own = without_secrets(_NOT_THE_PERSONS.sub("", prompt.encode(errors="replace").decode().replace("\0", " ")))
    texts = (" ".join(part.split()) for part in worth_reading(own, _PLAIN_HEDGE.search) if not LOG_LINE.match(part))
    sentences = [Sentence(text) for text in dict.fromkeys(texts)]
    for sentence in sentences:
        found = [sentence.mention(place, is_name=is_name) for place, is_name in stated_values(sentence.text)]
        sentence.forget([one for one in found if one.is_name and sentence.has_figure_by(one.place)])
    for index, sentence in enumerate(sentences):
        for mention in sentence.mentions:
            mention.doubt = _doubt_on(mention, sentence, sentences[max(0, index - 1) : index + 2])
            if mention.doubt:
                mention.label = "hedged"
        sentence.is_bare_claim = not sentence.mentions and sentence.is_doubt_of_its_own
    return sentences


def statement_of(sentences: list[Sentence], index: int, mention: Mention | None, question: str = "") -> Statement:
    """Of a value in a sentence, or of the sentence as a whole. `question` is what the person was answering."""
    sentence = sentences[index]
    others = [
        sentences[at]
        for step in range(1, _NEIGHBOURS + 1)
        for at in (index - step, index + step)
        if 0 <= at < len(sentences)
    ]
    scopes = [sentence.text, question, *(other.text for other in others)]
    subject: list[str] = []
    own = content_words(mention.text) if mention and mention.is_name else []
    for text in ([sentence.clause_of(mention.place).text] if mention else []) + scopes[:3]:
        if len(subject) < 2:
            subject = list(dict.fromkeys(subject + [word for word in content_words(text) if word not in own]))
    subject = subject[:_MOST_SUBJECT_WORDS]
    doubt = mention.doubt if mention else sentence.doubt
    # A doubt in the next sentence is part of what was said.
    aside = [other for other in others[:2] if doubt and doubt == other.doubt != sentence.doubt][:1]
    quoted = [one for one in sentences[max(0, index - 1) : index + 2] if one is sentence or one in aside]
    unit = content_words(mention.text) if mention else []
    forms = mention.forms if mention else {}
    units = {name for how, *names in forms.values() if how == EXACT for name in names}
    return Statement(
        quote=" ".join(one.text for one in quoted),
        subject=" ".join([word for word in subject if word not in unit and word not in (doubt or "")] or subject),
        values=[mention.text] if mention else [],
        label=mention.label if mention else "hedged",
        doubt=doubt,
        kind=kind_of(sentence.text),
        speaker=PERSON,
        forms=forms,
        terms=terms_of(subject, content_words(" ".join(scopes)), units),
    )
