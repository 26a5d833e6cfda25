"""What the guard says to agents. Every line carries a mark, so that it is never taken for a person's words."""

from __future__ import annotations

from credence.store.claim import CORRECTED, OPEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from credence.guard.matching import Finding
    from credence.store.claim import Claim
    from credence.store.registry import Registry

MARK = "[credence"
# Claude Code takes 10,000 characters of context from a hook, and Codex about 2,500 tokens.
_MOST_CHARACTERS, _MOST_CLAIMS = 7_500, 150


def marked(*lines: str) -> str:
    return "\n".join(f"{MARK}] {' '.join(line.split())}" for line in lines)


def standing(claim: Claim, registry: Registry) -> str:
    if claim.status == CORRECTED:
        newer = claim.replaced_by and registry.get(str(claim.replaced_by))
        return f"wrong; the person corrected it to {', '.join(newer.values)}" if newer else "wrong"
    if claim.is_stale:
        return "stale; it was confirmed long ago"
    if claim.status == OPEN:
        return f"unconfirmed (“{claim.doubt}”)" if claim.doubt else "unconfirmed (no source was given)"
    return claim.status


def claim_line(claim: Claim, registry: Registry) -> str:
    value = ", ".join(claim.values) or "This"
    return f"{MARK} {claim.id}] {value} is {standing(claim, registry)}. The {claim.speaker} said: “{claim.quote}”"


def evidence_line(actor: str, evidence: dict[str, object]) -> str:
    page, excerpt = evidence.get("page"), evidence.get("excerpt")
    source = f"{evidence['uri'] or evidence['source_kind']}{f', page {page}' if page else ''}"
    return f"evidence from {actor} ({evidence['stance']}): {source}{f': “{excerpt}”' if excerpt else ''}"


def evidence_lines(claim: Claim, registry: Registry) -> list[str]:
    from credence.store import events

    history = events.of_claim(registry.connection, claim.number)
    return [evidence_line(event.actor, event.data["data"]) for event in history if event.kind == "evidence"]


def refusal(findings: list[Finding], registry: Registry) -> str:
    lines = [marked("Blocked: this puts in an unconfirmed value as if it were fact.")]
    for finding in findings:
        place = f"{finding.path}, line {finding.number + 1}" if finding.path else "The command"
        lines += [claim_line(finding.claim, registry), marked(f"{place}: {finding.excerpt}")]
    first = findings[0].claim.id
    ways = marked(
        "Ways forward:",
        f"1. Ask the person to check it and say what they found, or to run `credence verify {first} [VALUE]` or"
        f" `credence dismiss {first}`. Only they can clear it.",
        "2. Read the value from configuration, with no default.",
        "3. Keep it, with a comment on its line or just above that says UNVERIFIED and why.",
    )
    return "\n".join([*lines, ways])


def listed(heading: str, claims: list[Claim], registry: Registry, total: int = 0) -> str:
    """As many as fit, in order, and how many more there are."""
    lines = [marked(heading)]
    length = len(lines[0])
    for claim in claims:
        line = claim_line(claim, registry)
        if (length := length + len(line) + 1) > _MOST_CHARACTERS:
            break
        lines.append(line)
    if more := (total or len(claims)) - len(lines) + 1:
        lines.append(marked(f"And {more} more: `credence claims` lists them all."))
    return "\n".join(lines)


def briefing(registry: Registry, *, for_summary: bool = False) -> str:
    """What came up last goes first; among equals, a claim with a value, since the gate will hold the agent to it."""
    claims = registry.latest(_MOST_CLAIMS, OPEN, CORRECTED)
    claims.sort(key=lambda claim: (not claim.values, -claim.turn))
    stale = [claim for claim in registry.latest(_MOST_CLAIMS, "confirmed") if claim.is_stale]
    if not claims and not stale:
        return ""
    heading = (
        "In the summary, keep each of these claims marked as it is here. Do not state any of them as fact."
        if for_summary
        else "These claims are in doubt. Do not state them or write them into files as fact until the person confirms."
    )
    total = registry.count(OPEN) + registry.count(CORRECTED) + len(stale)
    return listed(heading, claims + stale, registry, total)
