"""Following claims to the end of a conversation, by the guard's own reading of confirmations and corrections."""

from collections.abc import Sequence

from credence.claims.forms import forms_of
from credence.claims.sentences import Span
from credence.compress import facts
from credence.compress.conversation import Message
from credence.compress.facts import NEAR, Fact, Place, Reading
from credence.compress.outdating import mark_outdated
from credence.guard.observer import Observed, observe
from credence.guard.reading import read_prompt
from credence.guard.references import closeness, is_same_value
from credence.settings import models_are_off
from credence.store.claim import CORRECTED, DISMISSED, Claim
from credence.store.registry import AGENT, PERSON, Registry

_HEDGED_FROM = 0.9


def _replay(reading: Reading, trusts_tagger: bool) -> None:
    """The tagger sees a few hundred words at a time. What is settled further off, the observer follows."""
    by_message: dict[int, list[Place]] = {}
    for said in reading.said:
        by_message.setdefault(said.message, []).extend(said.places)
    starts = {said.message: said.start for said in reversed(reading.said)}
    followed: dict[int, Fact] = {}
    with Registry.scratch() as registry:
        for number, message in enumerate(reading.messages):
            doubted = [one.fact for one in by_message.get(number, ()) if one.fact and one.fact.in_doubt]
            if number not in starts or (message.role != "user" and not doubted):
                continue
            sentences, observed = read_prompt(message.content), Observed()
            forms = {fact: forms_of(fact.value) for fact in doubted}
            for sentence in sentences:
                sentence.is_bare_claim = False
                for mention in sentence.mentions:
                    is_doubted = any(is_same_value(mention.forms, own) for own in forms.values())
                    mention.label = ("hedged" if mention.doubt else "ghost") if is_doubted else "settled"
            observe(registry, sentences, observed, speaker=PERSON if message.role == "user" else AGENT)
            for claim in observed.opened:
                fact = next((one for one, own in forms.items() if is_same_value(own, claim.forms)), None)
                if fact or claim.number in followed:
                    followed.setdefault(claim.number, fact or followed[claim.number]).in_doubt = True
            for claim in observed.cleared:
                if fact := followed.get(claim.number):
                    is_far = starts[number] - fact.places[0].position > NEAR
                    fact.is_superseded = claim.status == CORRECTED
                    fact.in_doubt = fact.in_doubt and trusts_tagger and not is_far


def _known(fact: Fact, registry: Registry) -> Claim | None:
    forms, said = forms_of(fact.value), fact.places[0].said.text
    same = registry.with_keys(word for form in forms for word in form.split())
    same = [claim for claim in same if claim.status != DISMISSED and is_same_value(forms, claim.forms)]
    best = max(same, key=lambda claim: closeness(said, claim), default=None)
    return best if best and closeness(said, best) >= 1 else None


def read_all(conversations: Sequence[Sequence[Message]], registry: Registry | None = None) -> list[Reading]:
    readings, has_models = list(map(facts.split, conversations)), not models_are_off()
    if has_models:
        facts.place_by_tagger(readings)
    for reading in readings:
        if not has_models:
            facts.place_by_wording(reading)
        facts.gather(reading)
        if len(reading.messages) > 1 and any(fact.in_doubt for fact in reading.facts):
            _replay(reading, has_models)
        mark_outdated(reading)
        for fact in reading.facts:
            if registry and (claim := _known(fact, registry)):
                fact.in_doubt, fact.is_superseded = claim.blocks, claim.status == CORRECTED
    bare = [(reading, said) for reading in readings for said in facts.bare_doubts(reading)]
    scores = [1.0] * len(bare)
    if bare and has_models:
        from credence.ghost import classify_all

        scores = [found.score for found in classify_all([said.text for _, said in bare])]
    for (reading, said), score in zip(bare, scores, strict=True):
        if said.is_labelled or score >= _HEDGED_FROM:
            said.places.append(place := Place(said, Span(0, len(said.text)), 0))
            place.fact = Fact([place], "", in_doubt=True)
            reading.facts.append(place.fact)
    return readings
