"""Scoring a run's base model and adapters: the best is chosen on validation and reported on test."""

import hashlib
import logging
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from pydantic import BaseModel

from credence.compress.format import prompt
from credence.compress.summariser import Summariser
from credence.data.corpus import Case
from credence.data.dataset import read_dataset
from credence.errors import CredenceError
from credence.evals.measures import Sample, differences, figures, shortfall
from credence.evals.report import render_report
from credence.evals.results import RESULTS, SAMPLES, Results, weights_sha256
from credence.files import read_records, write_json, write_records, write_text
from credence.llm.adapter import base_of
from credence.llm.hardware import detect_hardware
from credence.llm.local import Generation, LocalModel
from credence.training.run import Run

log = logging.getLogger(__name__)

BASE = "base"
REPORT = "report.html"


class _Generated(BaseModel):
    summary: str
    stopped: bool
    tokens_in: int
    tokens_out: int


def evaluate_run(run: Run, out: Path, validation: Sequence[Case] = (), test: Sequence[Case] = ()) -> Results:
    """A split that is not given is the run's own: its held-out sources, as they were written."""
    run.require_sound()
    if not run.adapter_names():
        raise CredenceError(f"{run.folder} has no adapter yet; run its `credence train` command again to carry on")
    if run.record.status == "unfinished":
        log.warning("%s is unfinished; scoring the adapters that it has so far.", run.folder)
    splits = {"validation": validation, "test": test}
    if not (validation and test):
        dataset, limit = read_dataset(run.data), run.record.recipe.eval_conversations
        splits = {split: cases or dataset.originals(split)[:limit] for split, cases in splits.items()}
    adapters = {name: run.adapter(name) for name in run.adapter_names()}
    return _evaluate(run.record.recipe.model_name_or_path, adapters, splits, out)


def evaluate_adapter(adapter: Path, out: Path, test: Sequence[Case]) -> Results:
    return _evaluate(base_of(adapter), {adapter.resolve().name: adapter}, {"test": test}, out)


def _sha256(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def _as_scored(case: Case) -> str:
    return Case.model_validate(case.model_dump()).model_dump_json(exclude={"replaced"})


def _evaluate(base: str, adapters: dict[str, Path], splits: dict[str, Sequence[Case]], out: Path) -> Results:
    hardware = detect_hardware().description
    weights = {name: weights_sha256(path) for name, path in adapters.items()}
    samples: dict[str, dict[str, list[Sample]]] = {split: {} for split in splits}
    for system in (BASE, *adapters):
        for split, cases in splits.items():
            # Generating is the slow part, so it is saved: an interrupted or repeated evaluation only scores again.
            key = _sha256(base, weights.get(system, ""), hardware, *(prompt(case.messages) for case in cases))
            saved = out / "generated" / f"{key[:24]}.jsonl"
            if not saved.exists():
                log.info("Summarising %d %s conversations with %s.", len(cases), split, system)
                write_records(saved, _generate(base, adapters.get(system), cases))
            samples[split][system] = [
                Sample(system=system, split=split, id=str(case.id), check=case.check(made.summary), **made.model_dump())
                for case, made in zip(cases, read_records(saved, _Generated), strict=True)
            ]
    found = {split: {system: figures(rows) for system, rows in systems.items()} for split, systems in samples.items()}
    names, tested = list(adapters), samples["test"]
    pairs = [(name, BASE) for name in names] + [(name, names[0]) for name in names[1:]]
    results = Results(
        model=base,
        hardware=hardware,
        adapter_sha256=weights,
        conversations={split: len(cases) for split, cases in splits.items()},
        test_sha256=_sha256(*(_as_scored(case) for case in splits["test"])),
        best=min(names, key=lambda name: shortfall(found["validation"][name])) if len(names) > 1 else names[0],
        splits=found,
        differences={f"{name} − {other}": differences(tested[name], tested[other]) for name, other in pairs},
    )
    write_records(out / SAMPLES, (row for systems in samples.values() for rows in systems.values() for row in rows))
    write_json(out / RESULTS, results)
    write_text(out / REPORT, render_report(results, splits["test"], tested[results.best]))
    return results


def _generate(base: str, adapter: Path | None, cases: Sequence[Case]) -> list[_Generated]:
    summariser = Summariser(LocalModel(base, adapter), trained=adapter is not None)
    held = [summariser.holds(case) for case in cases]
    if not all(held):
        log.warning("%d conversations are too long for %s; they count as cut off, and lost.", held.count(False), base)
    written = iter(summariser.generate(list(compress(cases, held))))
    return [
        _Generated(
            summary=generation.text,
            stopped=generation.stopped,
            tokens_in=summariser.count_tokens(case.text),
            tokens_out=summariser.count_tokens(generation.text),
        )
        for case, generation in zip(
            cases, (next(written) if fits else Generation("", False) for fits in held), strict=True
        )
    ]
