"""Tables of measures in the terminal."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from credence.evals.measures import MEASURES, Figures, shown
from credence.evals.results import Table

if TYPE_CHECKING:
    from credence.evals.ghost import GhostResults


def _grid(title: str, columns: Iterable[str]) -> rich.table.Table:
    grid = rich.table.Table(title=Text(title), title_justify="left", box=box.SIMPLE_HEAD, min_width=len(title))
    grid.add_column(no_wrap=True)
    for label in columns:
        grid.add_column(Text(label), justify="right", overflow="fold")
    return grid


def _print_table(table: Table, measures: Mapping[str, str], joint: str) -> None:
    """Measures run down the page, so that a figure and its interval fit a narrow terminal."""
    grid = _grid(f"{table.title} (95% intervals)", table.rows)
    for name, title in measures.items():
        cells = (shown(name, figures[name], signed=table.signed) for figures in table.rows.values())
        grid.add_row(title, *(Text.assemble(value, joint, (interval, "dim")) for value, interval in cells))
    Console().print(grid)


def print_tables(tables: Iterable[Table]) -> None:
    for table in (table for table in tables if table.rows):
        _print_table(table, {name: measure.title for name, measure in MEASURES.items()}, "\n")


def print_measured(title: str, systems: dict[str, Figures]) -> None:
    measured = {name: name for figures in systems.values() for name, figure in figures.items() if figure}
    _print_table(Table(title, systems), measured, " ")


def print_systems(title: str, systems: dict[str, Figures]) -> None:
    """One row for each system, for when there are many."""
    names = list(next(iter(systems.values())))
    grid = _grid(f"{title} (95% intervals)", (MEASURES[name].title for name in names))
    grid.columns[0].no_wrap = False
    for system, figures in systems.items():
        cells = (shown(name, figures[name]) for name in names)
        grid.add_row(Text(system), *(Text.assemble(value, "\n", (interval, "dim")) for value, interval in cells))
    Console().print(grid)


def print_ghost_results(results: "GhostResults") -> None:
    for name, found in results.remarks.items():
        print_measured(f"{name}: {found.remarks} remarks", found.systems)
        grid = _grid("True label (rows) by the model's (columns)", found.confusion)
        for label, counts in found.confusion.items():
            grid.add_row(label, *map(str, counts.values()))
        Console().print(grid)
    if results.values:
        print_measured(f"Values in {results.conversations} conversations", results.values)
    if teacher := results.teacher:
        print_measured(f"Agreement on {teacher.answered} remarks", {teacher.name: teacher.agreement})
        cost = "not reported" if teacher.dollars_per_thousand is None else f"${teacher.dollars_per_thousand:.2f}"
        taken = "not timed (saved replies)" if teacher.seconds_each is None else f"{1000 * teacher.seconds_each:.1f} ms"
        print(f"Cost of 1,000 remarks: the teacher {cost}, the model nothing.")
        print(f"Time for each: the teacher {taken}, the model {1000 * teacher.model_seconds_each:.1f} ms.")
