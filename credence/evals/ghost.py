"""Scoring the classifier and the tagger, beside the probe and a tf-idf baseline."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from pydantic import BaseModel
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline, make_union

from credence.claims.labels import LABELS, TRACKED
from credence.data.corpus import Case
from credence.data.labelling import Labelling
from credence.data.remarks import Remark, read_remarks
from credence.errors import CredenceError
from credence.evals.measures import Estimate, Figures, estimate, resamples, with_interval
from credence.files import shipped, write_json
from credence.ghost.classifier import Judgement, judge
from credence.ghost.model import WEIGHTS, Kind, Model, configured_model
from credence.ghost.values import Value, values_in
from credence.settings import GHOST

_BINS = 10


class Bin(BaseModel):
    remarks: int
    mean_score: float
    tracked: float


class RemarkResults(BaseModel):
    remarks: int
    systems: dict[str, Figures]
    confusion: dict[str, dict[str, int]]
    """The model's: by true label, then by its own."""
    reliability: dict[str, list[Bin]]


class TeacherResults(BaseModel):
    name: str
    answered: int
    agreement: Figures
    dollars_per_thousand: float | None
    seconds_each: float | None
    model_seconds_each: float


class GhostResults(BaseModel):
    format: Literal[1] = 1
    sha256: dict[str, str] = {}
    remarks: dict[str, RemarkResults] = {}
    conversations: int = 0
    values: dict[str, Figures] = {}
    teacher: TeacherResults | None = None


class TfIdf:
    """Words and character runs, trained on the shipped remarks."""

    def __init__(self) -> None:
        remarks = read_remarks([shipped("data/remarks")])
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=r"\w+|[^\w\s]")
        letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), min_df=5, sublinear_tf=True)
        self._pipeline = make_pipeline(make_union(words, letters), LogisticRegression(C=10, max_iter=300))
        self._pipeline.fit([remark.text for remark in remarks], [LABELS.index(remark.label) for remark in remarks])

    def judge(self, texts: Sequence[str]) -> list[Judgement]:
        judgements = []
        for chances in self._pipeline.predict_proba(texts):
            score = float(chances[:2].sum())
            label = LABELS[chances[:2].argmax() if score >= 0.5 else 2 + chances[2:].argmax()]
            judgements.append(Judgement(label, score))
        return judgements


def _share(hits: NDArray[np.bool_], among: NDArray[np.bool_]) -> Estimate | None:
    return estimate(list(zip(hits & among, among, strict=True)))


def _f1(given: NDArray[np.bool_], wanted: NDArray[np.bool_]) -> Estimate | None:
    return estimate(list(zip(2 * (given & wanted), given.astype(int) + wanted, strict=True)))


def _binned(scores: NDArray[np.float64]) -> NDArray[np.bool_]:
    members: NDArray[np.bool_] = np.minimum(scores * _BINS, _BINS - 1).astype(int)[:, None] == np.arange(_BINS)
    return members


def _label_figures(remarks: Sequence[Remark], labels: Sequence[str], scores: Sequence[float] | None) -> Figures:
    """A set with only one side, such as plain facts, has no F1 or calibration to speak of."""
    wanted, given = np.array([remark.label for remark in remarks]), np.array(labels)
    tracked, flagged = np.isin(wanted, TRACKED), np.isin(given, TRACKED)
    both_sides = tracked.any() and not tracked.all()
    found = {
        "F1, tracked or not": _f1(flagged, tracked) if both_sides else None,
        "hedged flagged": _share(flagged, wanted == "hedged"),
        "ghosts flagged": _share(flagged, wanted == "ghost"),
        "false alarms": _share(flagged, ~tracked),
        "calibration error": None,
    }
    if scores and both_sides:
        gaps = resamples(len(remarks)) @ (_binned(np.array(scores)) * (np.array(scores) - tracked)[:, None])
        found["calibration error"] = with_interval(np.abs(gaps).sum(1) / len(remarks))
    for label in LABELS if set(wanted) == set(LABELS) else ():
        found[f"{label}: precision"] = _share(wanted == label, given == label)
        found[f"{label}: recall"] = _share(given == label, wanted == label)
    return found


def _reliability(remarks: Sequence[Remark], judged: Sequence[Judgement]) -> list[Bin]:
    scores, tracked = np.array([one.score for one in judged]), np.array([remark.tracked for remark in remarks])
    return [
        Bin(remarks=members.sum(), mean_score=scores[members].mean(), tracked=tracked[members].mean())
        for members in _binned(scores).T
        if members.any()
    ]


def label_results(remarks: Sequence[Remark], model: Model) -> dict[str, Figures]:
    texts = [remark.text for remark in remarks]
    return _systems(remarks, {"model": judge(texts, model), "probe": judge(texts, None)})


def _systems(remarks: Sequence[Remark], judged: Mapping[str, Sequence[Judgement]]) -> dict[str, Figures]:
    return {
        name: _label_figures(remarks, [one.label for one in found], [one.score for one in found])
        for name, found in judged.items()
    }


def remark_results(remarks: Sequence[Remark], model: Model, baseline: TfIdf) -> RemarkResults:
    texts = [remark.text for remark in remarks]
    judged = {"model": judge(texts, model), "tf-idf": baseline.judge(texts), "probe": judge(texts, None)}
    counts = confusion_matrix([r.label for r in remarks], [one.label for one in judged["model"]], labels=LABELS)
    return RemarkResults(
        remarks=len(remarks),
        systems=_systems(remarks, judged),
        confusion={label: dict(zip(LABELS, row, strict=True)) for label, row in zip(LABELS, counts, strict=True)},
        reliability={name: _reliability(remarks, judged[name]) for name in ("model", "tf-idf")},
    )


def teacher_results(name: str, remarks: Sequence[Remark], taught: Labelling, model: Model) -> TeacherResults:
    started = time.perf_counter()
    judged = judge([remark.text for remark in remarks], model)
    seconds = (time.perf_counter() - started) / len(remarks)
    agreement = {}
    for other, labels in (("the model", [one.label for one in judged]), ("the file", [one.label for one in remarks])):
        pairs = [(theirs, ours) for theirs, ours in zip(taught.labels, labels, strict=True) if theirs]
        agreement[f"with {other}, four labels"] = estimate([(theirs == ours, 1) for theirs, ours in pairs])
        agreement[f"with {other}, tracked or not"] = estimate([((a in TRACKED) == (b in TRACKED), 1) for a, b in pairs])
    return TeacherResults(
        name=name,
        answered=len(pairs),
        agreement=agreement,
        dollars_per_thousand=None if taught.dollars is None else 1000 * taught.dollars / len(remarks),
        seconds_each=taught.seconds_each,
        model_seconds_each=seconds,
    )


def _value_fractions(case: Case, values: Sequence[Value]) -> dict[str, tuple[int, int]]:
    statuses = case.statuses_given({value.value: value.status for value in values})
    found = [(claim, status) for claim, status in zip(case.claims, statuses, strict=True) if status]
    doubtful = [status == "uncertain" for claim, status in found if claim.in_doubt]
    settled = [status == "uncertain" for claim, status in found if not claim.in_doubt]
    extra = [value for value in values if not any(claim.is_named_by(value.value) for claim in case.claims)]
    return {
        "values found": (len(found), len(case.claims)),
        "judged rightly": (sum(claim.status == status for claim, status in found), len(found)),
        "doubts kept": (sum(doubtful), len(doubtful)),
        "false doubt": (sum(settled), len(settled)),
        "tagged, but no claim": (len(extra), len(values)),
    }


def value_results(cases: Sequence[Case], model: Model) -> dict[str, Figures]:
    results = {}
    for name, reader in (("model", model), ("probe", None)):
        rows = list(map(_value_fractions, cases, values_in([case.turns for case in cases], reader)))
        results[name] = {measure: estimate([row[measure] for row in rows]) for measure in rows[0]}
    return results


def draw_reliability(results: RemarkResults, path: Path) -> None:
    figure = Figure(figsize=(4.6, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", linewidth=1)
    for name, bins in results.reliability.items():
        scores, shares = [one.mean_score for one in bins], [one.tracked for one in bins]
        axes.plot(scores, shares, linewidth=1, label=name)
        axes.scatter(scores, shares, s=[10 + 400 * one.remarks / results.remarks for one in bins])
    axes.set(xlabel="score", ylabel="share that is tracked", title="Reliability (area: remarks in the bin)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Software": None})


def _model_in_use(kind: Kind, results: GhostResults) -> Model:
    model = configured_model(kind)
    if model is None:
        raise CredenceError(f"{GHOST} is off, so there is no model to score")
    results.sha256[kind] = model.settings.sha256[WEIGHTS]
    return model


def evaluate_ghost(
    sets: Mapping[str, Sequence[Remark]], cases: Sequence[Case], teacher: tuple[str, Labelling] | None, out: Path
) -> GhostResults:
    """The teacher's labels, and the curve, are for the first set."""
    results = GhostResults(conversations=len(cases))
    out.mkdir(parents=True, exist_ok=True)
    if sets:
        model, baseline, first = _model_in_use("classifier", results), TfIdf(), next(iter(sets))
        results.remarks = {name: remark_results(remarks, model, baseline) for name, remarks in sets.items()}
        draw_reliability(results.remarks[first], out / "reliability.png")
        if teacher:
            results.teacher = teacher_results(teacher[0], sets[first], teacher[1], model)
    if cases:
        results.values = value_results(cases, _model_in_use("values", results))
    write_json(out / "results.json", results)
    return results
