"""An evaluation's results, and the tables that show them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from credence.errors import CredenceError
from credence.evals.measures import Figures, Sample, differences
from credence.files import read_json, read_records
from credence.llm.adapter import ADAPTER_WEIGHTS
from credence.training.run import RECORD, Run, folder_with

RESULTS, SAMPLES = "results.json", "samples.jsonl"


class Results(BaseModel):
    format: Literal[1] = 1
    model: str
    hardware: str
    adapter_sha256: dict[str, str]
    conversations: dict[str, int]
    test_sha256: str
    best: str
    splits: dict[str, dict[str, Figures]]
    """By split, then by system."""
    differences: dict[str, Figures]
    """Paired, on test."""


def weights_sha256(adapter: Path) -> str:
    return hashlib.sha256((adapter / ADAPTER_WEIGHTS).read_bytes()).hexdigest()


def chosen_adapter(run: Run, name: str | None) -> tuple[str, Results]:
    """The named adapter or else the best, with results that are of the run's adapters as they are now."""
    run.require_sound()
    saved = run.folder / "eval" / RESULTS
    results = read_json(saved, Results) if saved.is_file() else None
    if not results or results.adapter_sha256 != {one: weights_sha256(run.adapter(one)) for one in run.adapter_names()}:
        raise CredenceError(
            f"{run.folder} has adapters that were not evaluated; run `credence eval {run.folder}` first"
        )
    if name and name not in results.adapter_sha256:
        raise CredenceError(f"{run.folder} has no adapter “{name}”, only {', '.join(results.adapter_sha256)}")
    return name or results.best, results


@dataclass(frozen=True)
class Table:
    title: str
    rows: dict[str, Figures]
    signed: bool = False


def result_tables(results: Results) -> list[Table]:
    tables = [
        Table(
            f"{split.title()}: {results.conversations[split]} conversations",
            {f"{name} (best)" if name == results.best else name: found for name, found in systems.items()},
        )
        for split, systems in results.splits.items()
    ]
    return [*tables, Table("Paired differences on test, in points", results.differences, signed=True)]


def comparison_tables(folders: Sequence[Path]) -> list[Table]:
    """Each run's best adapter on test, and its difference from the first run's."""
    rows: dict[str, Figures] = {}
    samples, test_sets = {}, set()
    for folder in folders:
        evaluated = folder if (folder / RESULTS).is_file() else folder_with(RECORD, folder) / "eval"
        if not (evaluated / RESULTS).is_file():
            raise CredenceError(f"{folder} has not been evaluated; run `credence eval {folder}` first")
        results = read_json(evaluated / RESULTS, Results)
        test_sets.add(results.test_sha256)
        if len(test_sets) > 1:
            raise CredenceError(
                f"{folders[0]} and {folder} were tested on different conversations, so their figures do not compare; "
                "run `credence eval RUN --test FILE` on each with the same file"
            )
        rows[f"{folder} ({results.best})"] = results.splits["test"][results.best]
        saved = read_records(evaluated / SAMPLES, Sample)
        samples[folder] = [sample for sample in saved if (sample.system, sample.split) == (results.best, "test")]
    paired = {f"{folder} − {folders[0]}": differences(samples[folder], samples[folders[0]]) for folder in folders[1:]}
    return [
        Table("Best adapter of each run, on test", rows),
        Table("Paired differences, in points", paired, signed=True),
    ]
