"""Is this text something to track?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from credence.claims.cues import cues
from credence.claims.labels import LABELS, TRACKED, Label
from credence.claims.pieces import pieces
from credence.claims.probe import probe
from credence.claims.sentences import Span
from credence.ghost.encoder import Encoder, Floats, Passage
from credence.ghost.model import Model, configured_model


@dataclass(frozen=True)
class Judgement:
    label: Label
    score: float
    """The probability that the text is tracked: hedged or ghost."""
    values: tuple[str, ...] = ()

    @property
    def tracked(self) -> bool:
        return self.label in TRACKED


def as_remark(text: str) -> Passage:
    return Passage(text, [Span(0, len(text))])


def remark_logits(encoder: Encoder, texts: Sequence[str]) -> Floats:
    return np.concatenate([np.empty((0, len(LABELS)), np.float32), *encoder.scores(list(map(as_remark, texts)))])


def tracked_log_odds(logits: Floats) -> Floats:
    hedged, ghost, settled, none = logits.T
    odds: Floats = np.logaddexp(hedged, ghost) - np.logaddexp(settled, none)
    return odds


def _by_model(model: Model, texts: Sequence[str]) -> Iterable[Judgement]:
    logits, (slope, intercept) = remark_logits(model.encoder, texts), model.settings.calibration
    scores = np.exp(-np.logaddexp(0, -(slope * tracked_log_odds(logits) + intercept)))
    for text, (hedged, ghost, settled, none), score in zip(texts, logits.tolist(), scores.tolist(), strict=True):
        values = tuple(cue.of(text) for cue in cues(text))
        if score >= model.settings.threshold:
            yield Judgement("hedged" if hedged > ghost else "ghost", score, values)
        else:
            yield Judgement("settled", score, values) if settled > none else Judgement("none", score)


def _by_probe(text: str) -> Judgement:
    doubted = tuple(value for value, in_doubt in probe(text) if in_doubt)
    return Judgement("hedged", 1.0, doubted) if doubted else Judgement("none", 0.0)


def _combined(parts: list[Judgement]) -> Judgement:
    """A text is as doubtful as its most doubtful piece."""
    worst = max(parts, key=lambda part: part.score, default=Judgement("none", 0.0))
    telling = [part for part in parts if part.tracked] or [worst]
    return Judgement(worst.label, worst.score, tuple(dict.fromkeys(value for p in telling for value in p.values)))


def judge(texts: Iterable[str], model: Model | None) -> list[Judgement]:
    """With no model, the probe works alone."""
    split = list(map(pieces, texts))
    distinct = list(dict.fromkeys(piece for parts in split for piece in parts))
    judged = dict(zip(distinct, _by_model(model, distinct) if model else map(_by_probe, distinct), strict=True))
    return [_combined([judged[piece] for piece in parts]) for parts in split]


def classify_all(texts: Iterable[str]) -> list[Judgement]:
    """One judgement for each text, in order. Quicker than one call each."""
    if isinstance(texts, str):
        raise TypeError("classify_all takes a list of texts; for one, call classify")
    return judge(texts, configured_model("classifier"))


def classify(text: str) -> Judgement:
    return classify_all([text])[0]
