"""A person's explicit word on a claim: `verify` and `dismiss`, run as commands or typed as a prompt."""

from credence.claims.forms import forms_of
from credence.claims.secrets import without_secrets
from credence.claims.stated import QUANTITY
from credence.claims.statement import Statement
from credence.errors import CredenceError
from credence.guard.references import is_same_claim, is_whole_value
from credence.store.claim import CONFIRMED, CORRECTED, DISMISSED, Claim, Place
from credence.store.registry import PERSON, Registry


def _with_unit(value: str, claim: Claim) -> str:
    """A bare 3 in place of "2 hours" is 3 hours."""
    old = QUANTITY.fullmatch(claim.values[0]) if claim.values else None
    if not old or not value.replace(".", "").replace(",", "").isdecimal():
        return value
    return f"{old['currency'] or ''}{value}{old[0][max(old.end('low'), old.end('high')) :]}"


def _overrule(registry: Registry, claim: Claim, winner: Claim, said: str) -> None:
    """Whatever the claim had been corrected to is now wrong in its turn."""
    seen = {claim.number, winner.number}
    following = claim.replaced_by
    while following and following not in seen:
        seen.add(following)
        overruled = registry.get(str(following))
        following = overruled.replaced_by
        registry.set_status(overruled, CORRECTED, said, winner)


def _place_of(value: str, old: Claim) -> Place:
    return Place(old.case_id, old.entity, old.key, value if old.key else None)


def correct(registry: Registry, claim: Claim, value: str, said: str, turn: int) -> None:
    """The old value stays blocked. The new one is a confirmed claim about the same subject."""
    value = _with_unit(value, claim)
    new = Statement(said, claim.subject, [value], "settled", None, claim.kind, PERSON, forms_of(value), claim.terms)
    same = [one for one in registry.with_keys(new.keys()) if one.number != claim.number]
    twins = [one for one in same if is_same_claim(new, one)]
    if claim.key:
        new.quote = f"{claim.subject}: {value}"
        twins = [one for one in registry.beside(claim) if one.values == [value]]
    for twin in twins:
        registry.set_status(twin, CONFIRMED, said)
    newer = twins[0] if twins else registry.add(new, turn, CONFIRMED, _place_of(value, claim))
    _overrule(registry, claim, newer, said)
    registry.set_status(claim, CORRECTED, said, newer)


def confirm(registry: Registry, claim: Claim, said: str) -> None:
    _overrule(registry, claim, claim, said)
    registry.set_status(claim, CONFIRMED, said)


def verify(registry: Registry, claim_id: str, value: str = "") -> Claim:
    claim, value = registry.get(claim_id), without_secrets(value.strip())
    said = f"credence verify {claim.id} {value}".strip()
    if value and not forms_of(value):
        raise CredenceError(f"“{value}” has no letters or digits, so it cannot be a value")
    is_other = claim.values and not is_whole_value(forms_of(_with_unit(value, claim)), claim.forms)
    if value and (claim.values != [_with_unit(value, claim)] if claim.key else is_other):
        correct(registry, claim, value, said, claim.turn)
    else:
        confirm(registry, claim, said)
    return claim


def dismiss(registry: Registry, claim_id: str) -> Claim:
    claim = registry.get(claim_id)
    registry.set_status(claim, DISMISSED, f"credence dismiss {claim.id}")
    return claim
