"""Tables of measures in the terminal."""

from collections.abc import Iterable

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from credence.evals.measures import MEASURES, shown
from credence.evals.results import Table


def print_tables(tables: Iterable[Table]) -> None:
    """Measures run down the page, so that a figure and its interval fit a narrow terminal."""
    console = Console()
    for table in (table for table in tables if table.rows):
        grid = rich.table.Table(title=f"{table.title} (95% intervals)", title_justify="left", box=box.SIMPLE_HEAD)
        grid.add_column(no_wrap=True)
        for label in table.rows:
            grid.add_column(Text(label), justify="right", overflow="fold")
        for name, measure in MEASURES.items():
            cells = (shown(name, figures[name], signed=table.signed) for figures in table.rows.values())
            grid.add_row(measure.title, *(Text.assemble(value, "\n", (interval, "dim")) for value, interval in cells))
        console.print(grid)
