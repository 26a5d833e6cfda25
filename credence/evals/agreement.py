"""How far the scorer agrees with labels given by reading."""

from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel

from credence.compress.check import Claim, Outcome, check_summary
from credence.evals.measures import Estimate, estimate
from credence.files import read_records


class _LabelledClaim(Claim):
    label: Outcome


class _LabelledSummary(BaseModel):
    system: str
    summary: str
    claims: list[_LabelledClaim] = []
    source: str = ""
    misstated: bool | None = None


def agreement_figures(path: Path) -> dict[str, tuple[int, Estimate | None]]:
    """Each figure with the number of labels behind it."""
    fractions: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for row in read_records(path, _LabelledSummary):
        check = check_summary(row.source, row.claims, row.summary)
        if row.claims:
            agreed = sum(claim.label == found.outcome for claim, found in zip(row.claims, check.verdicts, strict=True))
            for group in ("all systems", row.system):
                fractions[f"verdicts agree, {group}"].append((agreed, len(row.claims)))
        if row.misstated is not None:
            flagged = bool(check.unsupported)
            fractions[f"misstated by label, {row.system}"].append((row.misstated, 1))
            fractions[f"stand-in agrees, {row.system}"].append((flagged == row.misstated, 1))
            fractions[f"stand-in finds the misstated, {row.system}"].append((flagged and row.misstated, row.misstated))
    return {name: (sum(total for _, total in parts), estimate(parts)) for name, parts in fractions.items()}
