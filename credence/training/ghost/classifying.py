"""The classifier's task."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_curve

from credence.claims.labels import LABELS
from credence.claims.pieces import pieces
from credence.claims.sentences import sentences
from credence.data.corpus import corpus_files, read_cases
from credence.data.remarks import Remark, distinct, hold_out, read_remarks, read_texts, wording
from credence.errors import CredenceError
from credence.files import shipped
from credence.ghost.classifier import as_remark, remark_logits, tracked_log_odds
from credence.ghost.encoder import Encoder, Passage
from credence.ghost.model import Settings
from credence.training.ghost.recipe import GhostRecipe
from credence.training.ghost.task import Lesson, Tuned

_FULL_STOP = re.compile(r"(?<=\w)\.?\Z")
_HELD_OUT_SHARE = 0.2
_ACCOMPANIED_SHARE = 0.15
_SHORT_WORDS = 20
_UNLABELLED_PER_LABELLED = 0.6
_FEWEST_ON_VALIDATION = 3


@dataclass(frozen=True)
class Classifying:
    train: list[Remark]
    validation: list[Remark]
    other_text: list[str]
    max_false_alarms: float
    class_weights = (1.0,) * len(LABELS)

    def lessons(self, epoch: int, rng: Random) -> list[Lesson]:
        """Some remarks get company, as they do in a piece of a long prompt. No label rests on a full stop."""
        company = [remark.text for remark in self.train if not remark.tracked and _is_short(remark.text)]
        idle = [remark.text for remark in self.train if remark.label == "none" and _is_short(remark.text)]
        lessons = []
        for remark in self.train:
            parts = [_FULL_STOP.sub(rng.choice([".", ""]), remark.text)]
            others = idle if remark.label == "none" else company
            if others and rng.random() < _ACCOMPANIED_SHARE:
                parts = [remark.text, *rng.choices(others, k=rng.randint(1, 3))]
                rng.shuffle(parts)
            target = np.array([[label == remark.label for label in LABELS]], np.float32)
            lessons.append(Lesson(as_remark("\n".join(parts)), target))
        return lessons

    def unlabelled(self, epoch: int, rng: Random) -> list[Passage]:
        count = min(len(self.other_text), int(_UNLABELLED_PER_LABELLED * len(self.train)))
        return list(map(as_remark, rng.sample(self.other_text, count)))

    def validation_passages(self) -> list[Passage]:
        return [as_remark(remark.text) for remark in self.validation]

    def tune(self, encoder: Encoder) -> Tuned:
        """Platt scaling, then the threshold with the best F1 among those that raise few enough false alarms."""
        logits = remark_logits(encoder, [remark.text for remark in self.validation])
        odds, tracked = tracked_log_odds(logits)[:, None], np.array([remark.tracked for remark in self.validation])
        platt = LogisticRegression().fit(odds, tracked)
        scores = platt.predict_proba(odds)[:, 1]
        false_alarms, recalls, cuts = roc_curve(tracked, scores, drop_intermediate=False)
        f1 = 2 * recalls / (1 + recalls + false_alarms * (~tracked).sum() / tracked.sum())
        best = int(np.argmax(np.where(false_alarms <= self.max_false_alarms, f1, -1)))
        # Halfway to the next score down, so that the threshold sits on no remark.
        threshold = float(np.append(np.minimum(cuts, 1), 0)[best : best + 2].mean())
        return Tuned(
            Settings(kind="classifier", threshold=threshold, calibration=(platt.coef_.item(), platt.intercept_.item())),
            {
                "F1": f1_score(tracked, scores >= threshold),
                "recall": recalls[best],
                "false alarms": false_alarms[best],
            },
        )


def _is_short(text: str) -> bool:
    return len(text.split()) <= _SHORT_WORDS


def _user_sentences() -> list[str]:
    said = (turn.content for case in read_cases(corpus_files()) for turn in case.messages if turn.role == "user")
    return [span.of(text) for text in said for span in sentences(text)]


def classifying(recipe: GhostRecipe, own: Sequence[Path], with_corpus: bool, unlabelled: Sequence[Path]) -> Classifying:
    train, validation = hold_out(
        distinct(read_remarks(own)), _HELD_OUT_SHARE, lambda remark: str(remark.group or wording(remark.text))
    )
    if with_corpus:
        train = read_remarks([shipped("data/remarks")]) + train
        validation = read_remarks([shipped("data/remarks/validation")]) + validation
    validation = distinct(validation)
    held_out = {wording(remark.text) for remark in validation}
    train = [remark for remark in distinct(train) if wording(remark.text) not in held_out]
    for side in (True, False):
        if min(sum(remark.tracked == side for remark in part) for part in (train, validation)) < _FEWEST_ON_VALIDATION:
            raise CredenceError(
                f"too few {'hedged or ghost' if side else 'settled or none'} remarks to train and validate on; "
                "label more, or add --with-corpus"
            )
    other = [piece for path in unlabelled for text in read_texts(path) for piece in pieces(text.text)]
    if recipe.teacher and with_corpus:
        other += _user_sentences()
    Random(recipe.seed).shuffle(train)
    unseen = [text for text in dict.fromkeys(other) if wording(text) not in held_out]
    return Classifying(train[: recipe.max_examples], validation, unseen, recipe.max_false_alarms)
