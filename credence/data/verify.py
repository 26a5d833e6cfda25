"""Finding what would make a dataset teach the wrong thing."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

from credence.data.corpus import Source
from credence.data.dataset import Dataset, Triple
from credence.data.faults import FAULTS

_FAIR_LENGTH = (0.4, 0.6)
_LARGEST_FAULT_SHARE = 0.5
# In fewer pairs than this, a lopsided share says nothing.
_ENOUGH_FOR_SHARES = 20


@dataclass(frozen=True)
class Finding:
    name: str
    value: str
    is_bad: bool


def verify_dataset(dataset: Dataset, sample: int | None = None, seed: int = 7) -> list[Finding]:
    """`sample` limits how many pairs go through the summary check; everything else covers all of them."""
    rows = [(f"{split} row {n}", row) for split, part in dataset.splits.items() for n, row in enumerate(part, 1)]
    triples = [triple for _, triple in rows]
    sizes = ", ".join(f"{split} {len(part)}" for split, part in dataset.splits.items())
    findings = [Finding("triples", f"{len(triples)} ({sizes})", not all(dataset.splits.values()))]
    if not triples:
        return findings
    duplicates = len(triples) - len({(triple.prompt, triple.chosen, triple.rejected) for triple in triples})
    longer = sum(triple.chosen_is_longer for triple in triples) / len(triples)
    faults, enough = Counter(triple.fault for triple in triples), len(triples) >= _ENOUGH_FOR_SHARES
    checked = rows if sample is None else Random(seed).sample(rows, min(sample, len(rows)))
    failures = [f"{place}: {why}" for place, row in checked if (why := _flaw(row, dataset.annotations.get(row.prompt)))]
    leaks = _leaks(dataset)
    return [
        *findings,
        Finding("sources", str(len({triple.source for triple in triples})), False),
        Finding("duplicates", str(duplicates), duplicates > 0),
        Finding("leaks between splits", "\n".join([str(len(leaks)), *leaks[:5]]), bool(leaks)),
        Finding(
            "chosen is the longer",
            f"{longer:.1%} (fair: {_FAIR_LENGTH[0]:.0%} to {_FAIR_LENGTH[1]:.0%})",
            enough and not _FAIR_LENGTH[0] <= longer <= _FAIR_LENGTH[1],
        ),
        Finding(
            "faults",
            "\n".join(f"{fault} {count / len(triples):.1%}" for fault, count in faults.most_common()),
            enough and max(faults.values()) > _LARGEST_FAULT_SHARE * len(triples),
        ),
        Finding("fail the check", "\n".join([f"{len(failures)} of {len(checked)}", *failures[:5]]), bool(failures)),
    ]


def _leaks(dataset: Dataset) -> list[str]:
    """Sources that stand in two splits, by their id or by the words of a prompt."""
    splits: dict[str, set[str]] = defaultdict(set)
    leaked = {}
    for split, triples in dataset.splits.items():
        for triple in triples:
            for key in (triple.source, " ".join(triple.prompt.lower().split())):
                splits[key].add(split)
                if len(splits[key]) > 1:
                    leaked[triple.source] = f"{triple.source} is in {' and '.join(sorted(splits[key]))}"
    return list(leaked.values())


def _flaw(triple: Triple, source: Source | None) -> str | None:
    if source is None:
        return "its prompt has no annotation"
    if triple.fault not in FAULTS:
        return f"“{triple.fault}” is not a known fault"
    if not triple.rejected.strip() or triple.rejected.strip() == triple.chosen.strip():
        return "rejected is empty or the same as chosen"
    if source.finds_fault(triple.chosen):
        return "chosen is not a faithful summary"
    return None if source.finds_fault(triple.rejected) else "the check finds no fault in rejected"
