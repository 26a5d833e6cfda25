"""The epoch report: one HTML page that needs no other file."""

import base64
import io
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from credence.data.corpus import Case
from credence.evals.measures import MEASURES, Sample, shown
from credence.evals.results import Results, result_tables

_WORST_SHOWN = 10


def _curves(results: Results) -> str:
    """FCR and EQLR from the base model to the last epoch, as a base64 SVG."""
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), ("fcr", "eqlr"), strict=True):
        for split, systems in results.splits.items():
            points = {system: point for system, found in systems.items() if (point := found[name])}
            (line,) = axes.plot(list(points), [point.value for point in points.values()], marker="o", label=split)
            lows, highs = [point.low for point in points.values()], [point.high for point in points.values()]
            axes.fill_between(list(points), lows, highs, color=line.get_color(), alpha=0.12, linewidth=0)
        axes.set(title=f"{MEASURES[name].title} (lower is better)", ylim=(0, None))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None})
    return base64.b64encode(image.getvalue()).decode()


def _badness(sample: Sample) -> tuple[int, int]:
    """A doubt stated as fact is the fault that Credence exists to stop, so it counts first."""
    return sample.count("flat", in_doubt=True), sample.check.fault_count


def render_report(results: Results, cases: Sequence[Case], samples: Sequence[Sample]) -> str:
    """`samples` are the best adapter's summaries of `cases`."""
    faulty = [(case, sample) for case, sample in zip(cases, samples, strict=True) if sample.check.fault_count]
    template = Environment(loader=PackageLoader("credence.evals", "."), autoescape=True).get_template("report.html")
    return template.render(
        results=results,
        tables=result_tables(results),
        measures=MEASURES,
        shown=shown,
        curves=_curves(results),
        worst=sorted(faulty, key=lambda pair: _badness(pair[1]), reverse=True)[:_WORST_SHOWN],
    )
