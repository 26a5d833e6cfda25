"""A person's verdict on a block, the counts of what the guard has done, and the remarks that verdicts make."""

from collections import Counter

from credence.errors import CredenceError
from credence.store import events
from credence.store.claim import CONFIRMED, CORRECTED, DISMISSED, OPEN, Claim
from credence.store.registry import PERSON, Registry

VERDICTS = {"1": "correct", "2": "noise", "3": "skip"}


def give_feedback(registry: Registry, verdict: str, claim_id: str | None) -> Claim:
    """On the named claim, or on the last block that has had none."""
    if verdict not in (*VERDICTS, *VERDICTS.values()):
        raise CredenceError(f"“{verdict}” is no verdict: give 1 (correct), 2 (noise) or 3 (skip)")
    with registry.writing():
        rated = {event.claim: event.seq for event in events.of_kind(registry.connection, "feedback")}
        own = {claim.number for claim in registry.claims()}
        blocks = events.of_kind(registry.connection, "blocked")
        waiting = [event.claim for event in blocks if event.claim in own and event.seq > rated.get(event.claim, 0)]
        if not claim_id and not waiting:
            raise CredenceError("no block is waiting for feedback; to rate a claim, pass --claim ID")
        claim = registry.get(claim_id or str(waiting[-1]))
        registry.log(PERSON, "feedback", claim, verdict=VERDICTS.get(verdict, verdict))
    return claim


def _verdicts(registry: Registry) -> dict[int | None, object]:
    return {event.claim: event.data["verdict"] for event in events.of_kind(registry.connection, "feedback")}


def as_remarks(registry: Registry) -> list[dict[str, str]]:
    verdicts = _verdicts(registry)
    return [
        {
            "id": claim.id,
            "text": claim.quote,
            "label": claim.label if verdicts[claim.number] == "correct" else "settled",
        }
        for claim in registry.claims()
        if verdicts.get(claim.number) in ("correct", "noise")
    ]


def statistics(registry: Registry) -> dict[str, int]:
    claims, verdicts = registry.claims(), _verdicts(registry)
    own = {claim.number for claim in claims}
    rated = Counter(verdict for number, verdict in verdicts.items() if number in own)
    return {
        **{status: registry.count(status) for status in (OPEN, CONFIRMED, CORRECTED, DISMISSED)},
        "stale": sum(claim.is_stale for claim in claims),
        "blocks": sum(event.claim in own for event in events.of_kind(registry.connection, "blocked")),
        **{f"rated {verdict}": rated[verdict] for verdict in VERDICTS.values()},
    }
