"""A study at a glance."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from credence.evals.measures import Figures

_PANELS = {"fcr": "Doubts stated as fact", "eqlr": "Doubts stated as fact or dropped"}


def draw(systems: Mapping[str, Figures], path: Path) -> None:
    figure = Figure(figsize=(10, 0.9 + 0.22 * len(systems)), layout="constrained")
    for axes, (measure, title) in zip(figure.subplots(1, 2, sharey=True), _PANELS.items(), strict=True):
        for name, found in reversed(list(systems.items())):
            if point := found[measure]:
                colour = "tab:blue" if name.endswith(("repair", "(default)")) else "0.7"
                interval = [[max(0, point.value - point.low)], [max(0, point.high - point.value)]]
                axes.barh(name.replace("$", r"\$"), point.value, xerr=interval, color=colour, ecolor="0.3")
        axes.set(title=title, xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Lower is better. Blue: checked by Credence. Lines: 95% intervals.", fontsize="medium")
    figure.savefig(path, metadata={"Software": None})
