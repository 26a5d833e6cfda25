"""A scan as text, JSON or SARIF."""

from pathlib import Path
from urllib.parse import quote

from credence.guard.matching import Finding
from credence.guard.messages import standing
from credence.guard.scanner import CHECK, HIGH_RISK, UNVERIFIED, tier
from credence.store.registry import Registry

_LEVELS = {HIGH_RISK: "error", UNVERIFIED: "warning", CHECK: "note"}


def _message(finding: Finding, registry: Registry) -> str:
    claim, marked = finding.claim, ", and is marked so" * finding.is_marked
    return f"{', '.join(claim.values)} is {standing(claim, registry)}{marked}. Claim {claim.id}: “{claim.quote}”"


def as_text(finding: Finding, registry: Registry) -> str:
    return f"{finding.path}:{finding.number + 1}:{finding.column + 1}: {tier(finding)}: {_message(finding, registry)}"


def as_json(finding: Finding) -> dict[str, object]:
    place = {"path": finding.path, "line": finding.number + 1, "column": finding.column + 1}
    return {**place, "tier": tier(finding), "marked": finding.is_marked, "claim": finding.claim.as_json()}


def _sarif_result(finding: Finding, registry: Registry) -> dict[str, object]:
    path = Path(finding.path)
    place = {
        "artifactLocation": {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")},
        "region": {"startLine": finding.number + 1, "startColumn": finding.column + 1},
    }
    return {
        "ruleId": tier(finding).replace(" ", "-"),
        "level": _LEVELS[tier(finding)],
        # In SARIF, square brackets make a link and braces a placeholder.
        "message": {"text": _message(finding, registry).translate({91: "\\[", 93: "\\]", 123: "{{", 125: "}}"})},
        "locations": [{"physicalLocation": place}],
    }


def as_sarif(findings: list[Finding], registry: Registry) -> dict[str, object]:
    rules = [{"id": name.replace(" ", "-"), "shortDescription": {"text": f"Credence: {name}"}} for name in _LEVELS]
    run = {
        "tool": {"driver": {"name": "Credence", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, registry) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
