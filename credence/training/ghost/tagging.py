"""The tagger's task: every mention of a claim's value takes the status that the claim ends with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from credence.claims.cues import cues
from credence.claims.sentences import Span
from credence.claims.values import mentions, tokens
from credence.data.corpus import Case, Source, corpus_files, read_cases, read_sources
from credence.data.remarks import Remark, hold_out, read_remarks, read_texts, wording
from credence.data.variation import flip_status
from credence.errors import CredenceError
from credence.files import shipped
from credence.ghost.encoder import Encoder, Floats, Passage
from credence.ghost.model import Settings
from credence.ghost.values import TAGS, as_passage, tagged_values
from credence.training.ghost.recipe import GhostRecipe
from credence.training.ghost.task import Lesson, Tuned

_HELD_OUT_SHARE = 0.2
_THRESHOLDS = (0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)
_UNLABELLED_PER_LABELLED = 0.7
_MOST_TOGETHER = 3
_ONE_HOT = dict(zip(TAGS, np.eye(len(TAGS), dtype=np.float32), strict=True))


def _said_alone(text: str) -> Passage:
    return as_passage([{"role": "user", "content": text}])


def _tag(passage: Passage, targets: Floats, place: Span, tag: str) -> None:
    starts, ends = np.array(passage.units).reshape(-1, 2).T
    targets[(starts < place.end) & (place.start < ends)] = _ONE_HOT[tag]


def _conversation_lesson(case: Case) -> Lesson:
    passage = as_passage(case.turns)
    targets, words = np.tile(_ONE_HOT["none"], (len(passage.units), 1)), tokens(passage.text)
    places = [(place, "replaced") for old in case.old_values for place in mentions([old], words)]
    places += [(place, claim.status) for claim in case.claims for place in mentions(claim.values, words)]
    # Longest last, so that "5" does not take over a part of "5 GB".
    for place, status in sorted(places, key=lambda found: found[0].end - found[0].start):
        _tag(passage, targets, place, status)
    return Lesson(passage, targets)


def _remark_lessons(remarks: Sequence[Remark]) -> Iterator[Lesson]:
    """A remark's label gives the status of its only figure. It says nothing of the words around that."""
    for remark in remarks:
        passage = _said_alone(remark.text)
        figures = cues(passage.text)
        targets = np.zeros((len(passage.units), len(TAGS)), np.float32)
        if remark.label == "none" and figures:
            yield Lesson(passage, targets + _ONE_HOT["none"])
        elif len(figures) == 1:
            first_word = Span(figures[0].start, figures[0].start + 1)
            _tag(passage, targets, first_word, "uncertain" if remark.tracked else "certain")
            yield Lesson(passage, targets)


def _said_together(lessons: Sequence[Lesson], rng: Random) -> Iterator[Lesson]:
    """A few unrelated remarks as one message: the doubt or the evidence of one is not the next one's."""
    waiting = rng.sample(lessons, len(lessons))
    while waiting:
        some = [waiting.pop() for _ in range(min(len(waiting), rng.randint(1, _MOST_TOGETHER)))]
        said = [lesson.passage.text.partition(": ")[2].strip() for lesson in some]
        text = "".join(one + (" " if one.endswith((".", "?", "!")) else "\n") for one in said).strip()
        yield Lesson(_said_alone(text), np.vstack([lesson.targets for lesson in some]))


@dataclass(frozen=True)
class Tagging:
    train: list[Case]
    validation: list[Case]
    remarks: list[Remark]
    other_text: list[str]
    min_values_found: float
    # Nineteen words in twenty are no value.
    class_weights = (0.3, 1.0, 1.0, 1.0)

    def lessons(self, epoch: int, rng: Random) -> list[Lesson]:
        """Every second epoch flips a claim where the conversation allows, and takes the other half of the remarks."""
        cases = (flip_status(case, rng) if epoch % 2 and isinstance(case, Source) else case for case in self.train)
        remarks = list(_remark_lessons(self.remarks[epoch % 2 :: 2]))
        return [*map(_conversation_lesson, cases), *_said_together(remarks, rng)]

    def unlabelled(self, epoch: int, rng: Random) -> list[Passage]:
        count = min(len(self.other_text), int(_UNLABELLED_PER_LABELLED * len(self.train)))
        return list(map(_said_alone, rng.sample(self.other_text, count)))

    def validation_passages(self) -> list[Passage]:
        return [as_passage(case.turns) for case in self.validation]

    def tune(self, encoder: Encoder) -> Tuned:
        """The highest threshold that finds enough of the values."""
        passages = self.validation_passages()
        logits = list(encoder.scores(passages))
        wanted = [claim.status for case in self.validation for claim in case.claims]
        for threshold in _THRESHOLDS:
            given = []
            for case, passage, scores in zip(self.validation, passages, logits, strict=True):
                values = tagged_values(passage, scores, threshold)
                given += case.statuses_given({value.value: value.status for value in values})
            found = len(given) - given.count(None)
            if found >= self.min_values_found * len(wanted):
                break
        right = sum(status == truth for status, truth in zip(given, wanted, strict=True))
        figures = {"values found": found / len(wanted), "judged rightly": right / max(found, 1)}
        return Tuned(Settings(kind="values", threshold=threshold), figures)


def tagging(recipe: GhostRecipe, own: Sequence[Path], with_corpus: bool, unlabelled: Sequence[Path]) -> Tagging:
    train, validation = hold_out(read_cases(own), _HELD_OUT_SHARE, lambda case: wording(case.text))
    remarks = read_remarks([shipped("data/remarks")] if with_corpus else [])
    if with_corpus:
        train += [*read_sources(corpus_files())[0], *read_cases([shipped("data/exchanges")])]
        validation += read_cases([shipped("data/exchanges/validation")])
    if not all(any(case.claims for case in part) for part in (train, validation)):
        raise CredenceError("too few conversations with claims to train and validate on; add some, or --with-corpus")
    other = [text.text for path in unlabelled for text in read_texts(path)] + [remark.text for remark in remarks]
    rng, limit = Random(recipe.seed), recipe.max_examples
    rng.shuffle(train)
    rng.shuffle(remarks)
    return Tagging(train[:limit], validation, remarks[:limit], other, recipe.min_values_found)
