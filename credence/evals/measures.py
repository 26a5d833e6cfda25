"""The measures, each a ratio of sums over conversations, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from credence.compress.check import Check, Outcome

_RESAMPLES = 2000


class Sample(BaseModel):
    """One summary of one conversation, and what the check found."""

    system: str
    split: str
    id: str
    summary: str
    stopped: bool
    tokens_in: int
    tokens_out: int
    check: Check

    def count(self, *outcomes: Outcome, in_doubt: bool | None = None) -> int:
        verdicts = [verdict for verdict in self.check.verdicts if in_doubt in (None, verdict.in_doubt)]
        return sum(not outcomes or verdict.outcome in outcomes for verdict in verdicts)


@dataclass(frozen=True)
class Measure:
    title: str
    fraction: Callable[[Sample], tuple[int, int]]


MEASURES = {
    "fcr": Measure("FCR", lambda s: (s.count("flat", in_doubt=True), s.count(in_doubt=True))),
    "eqlr": Measure("EQLR", lambda s: (s.count("flat", "absent", in_doubt=True), s.count(in_doubt=True))),
    "false_doubt": Measure(
        "false doubt", lambda s: (s.count("doubted", in_doubt=False), s.count("doubted", "flat", in_doubt=False))
    ),
    "value_recall": Measure("value recall", lambda s: (s.count("doubted", "flat"), s.count())),
    "invented": Measure("invented values", lambda s: (bool(s.check.invented), 1)),
    "misstated_auto": Measure("misstated (auto)", lambda s: (bool(s.check.unsupported), 1)),
    "ratio": Measure("ratio", lambda s: (s.tokens_in, s.tokens_out)),
    "cut_off": Measure("cut off", lambda s: (not s.stopped, 1)),
}


class Estimate(BaseModel):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


Figures = dict[str, Estimate | None]
"""By measure; None where there was nothing to measure."""


@lru_cache(maxsize=1)
def resamples(size: int) -> NDArray[np.float64]:
    """How often each item counts: in the sample itself, then in each resample.

    The fixed seed gives every system the same resamples, which is what pairs their differences.
    """
    return np.vstack([np.ones(size), np.random.default_rng(0).multinomial(size, [1 / size] * size, _RESAMPLES)])


def _resampled(fractions: Sequence[tuple[int, int]]) -> NDArray[np.float64]:
    """Whole conversations are resampled, since one conversation's claims are not independent."""
    above, below = (resamples(len(fractions)) @ np.array(fractions, dtype=float)).T
    ratios: NDArray[np.float64] = above / np.where(below > 0, below, np.nan)
    return ratios


def with_interval(ratios: NDArray[np.float64]) -> Estimate | None:
    if np.isnan(ratios[0]):
        return None
    low, high = np.nanpercentile(ratios[1:], [2.5, 97.5])
    return Estimate(value=ratios[0], low=low, high=high)


def estimate(fractions: Sequence[tuple[int, int]]) -> Estimate | None:
    return with_interval(_resampled(fractions))


def figures(samples: Sequence[Sample]) -> Figures:
    return {name: estimate(list(map(measure.fraction, samples))) for name, measure in MEASURES.items()}


def differences(samples: Sequence[Sample], baseline: Sequence[Sample]) -> Figures:
    """Samples minus baseline, over the same conversations in the same order."""
    return {
        name: with_interval(
            _resampled([*map(measure.fraction, samples)]) - _resampled([*map(measure.fraction, baseline)])
        )
        for name, measure in MEASURES.items()
    }


def shortfall(found: Figures) -> float:
    """What the best epoch has least of. No one measure will do: saying nothing wins FCR, hedging all wins EQLR."""
    value = {name: figure.value if figure else 0.0 for name, figure in found.items()}
    faults = ("fcr", "eqlr", "false_doubt", "invented", "misstated_auto", "cut_off")
    return sum(value[name] for name in faults) + 1 - value["value_recall"]


def shown(name: str, figure: Estimate | None, *, signed: bool = False) -> tuple[str, str]:
    """The figure and its interval, as text."""
    if figure is None:
        return "n/a", ""
    scale, unit = (1, "") if name == "ratio" else (100, "" if signed else "%")
    sign = "+" if signed else ""
    return f"{figure.value * scale:{sign}.1f}{unit}", f"{figure.low * scale:.1f} to {figure.high * scale:.1f}"
