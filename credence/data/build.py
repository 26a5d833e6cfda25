"""Sources to preference triples."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

from credence.compress.format import prompt
from credence.data.corpus import Source, require_distinct_ids
from credence.data.dataset import SPLITS, Dataset, Triple
from credence.data.faults import FAULTS, Material
from credence.data.mistakes import Attempt, mistakes
from credence.data.variation import flip_status, vary_values
from credence.errors import CredenceError

log = logging.getLogger(__name__)

HELD_OUT_SHARE = 0.05
MAX_TRIPLES_PER_SOURCE = 40
# A model's mistakes may push the share of pairs whose chosen side is the longer this far from a half.
_LENGTH_DRIFT = 0.05


def build_dataset(sources: Sequence[Source], size: int, seed: int) -> Dataset:
    """`size` distinct triples, spread evenly over the sources. The same arguments give the same dataset."""
    usable = _usable(require_distinct_ids(list(sources)), seed)[:size]
    if len(usable) < len(SPLITS):
        raise CredenceError(f"three splits need at least 3 usable conversations and triples; there are {len(usable)}")
    if size > MAX_TRIPLES_PER_SOURCE * len(usable):
        raise CredenceError(
            f"{len(usable)} conversations are too few for {size} triples "
            f"({MAX_TRIPLES_PER_SOURCE} each at most); lower --n or add conversations"
        )
    held_out = max(1, round(HELD_OUT_SHARE * len(usable)))
    groups = (usable[2 * held_out :], usable[:held_out], usable[held_out : 2 * held_out])
    held_out_size = size * held_out // len(usable)
    sizes = (size - 2 * held_out_size, held_out_size, held_out_size)
    dataset = Dataset({}, {})
    for split, group, wanted in zip(SPLITS, groups, sizes, strict=True):
        dataset.splits[split] = _build_split(group, wanted, Random(f"{seed} {split}"), dataset.annotations)
    return dataset


def _usable(sources: list[Source], seed: int) -> list[Source]:
    """In an order that depends on each text alone, so that adding conversations moves few between splits."""
    distinct = {" ".join(source.text.lower().split()): source for source in sources}
    ordered = sorted(distinct, key=lambda text: hashlib.sha256(f"{seed} {text}".encode()).digest())
    usable = [distinct[text] for text in ordered if distinct[text].is_faithful]
    if len(usable) < len(sources):
        log.info(
            "Left out of %d conversations: %d repeats, and %d whose annotated summary fails the check.",
            *(len(sources), len(sources) - len(distinct), len(distinct) - len(usable)),
        )
    return usable


def _variations(sources: list[Source], rng: Random) -> Iterator[Source]:
    """Every source as written; then, round after round, with other values and every second time a flipped status."""
    yield from sources
    for turn in count(1):
        for source in sources:
            varied = vary_values(flip_status(source, rng) if turn % 2 else source, rng)
            yield varied if varied.is_faithful else source


def _rejections(material: Material, faults: list[str]) -> Iterator[tuple[str, str]]:
    for fault in faults:
        options = list(FAULTS[fault].make(material))
        for wrong in material.rng.sample(options, len(options)):
            if wrong != material.summary and material.source.finds_fault(wrong.completion):
                yield fault, wrong.completion


def _build_split(sources: list[Source], size: int, rng: Random, annotations: dict[str, Source]) -> list[Triple]:
    foreign = [source.line(claim) for source in sources for claim in source.claims]
    triples: dict[tuple[str, str], Triple] = {}
    made: Counter[str] = Counter()
    for attempts, source in enumerate(_variations(sources, rng)):
        if len(triples) == size:
            break
        if attempts > 2 * size + MAX_TRIPLES_PER_SOURCE:
            raise CredenceError("these conversations allow too few distinct triples; lower --n or add ones with claims")
        material, asked = Material(source, source.summary, foreign, rng), prompt(source.messages)
        # Rarest against its share first: faults that few sources allow are taken whenever they can be.
        for fault, rejected in _rejections(material, sorted(FAULTS, key=lambda name: made[name] / FAULTS[name].share)):
            if (asked, rejected) not in triples:
                chosen, name = material.summary.completion, str(source.id)
                triples[asked, rejected] = Triple(
                    prompt=asked, chosen=chosen, rejected=rejected, source=name, fault=fault
                )
                made[fault] += 1
                annotations.setdefault(asked, source)
                break
    return list(triples.values())


def with_own_mistakes(
    triples: Sequence[Triple], annotations: dict[str, Source], attempt: Attempt, seed: int
) -> list[Triple]:
    """The triples, with a mistake of the model's as the rejected side wherever it made one and length allows."""
    rng = Random(seed)
    if unknown := [triple.source for triple in triples if triple.prompt not in annotations]:
        raise CredenceError(f"a prompt of source “{unknown[0]}” has no annotation, so mistakes in it cannot be found")
    sources = [annotations[triple.prompt] for triple in triples]
    result, taken, replaced = list(triples), set(triples), 0
    excess = sum(triple.chosen_is_longer for triple in triples) - len(triples) / 2
    for index, (source, written) in enumerate(zip(sources, attempt(sources), strict=True)):
        found = [(fault, wrong) for fault, wrong in mistakes(source, written) if source.finds_fault(wrong.completion)]
        for fault, wrong in rng.sample(found, len(found)):
            own = result[index].model_copy(update={"rejected": wrong.completion, "fault": fault})
            shifted = excess + own.chosen_is_longer - result[index].chosen_is_longer
            balanced = abs(shifted) <= max(abs(excess), _LENGTH_DRIFT * len(triples))
            if balanced and (own == result[index] or own not in taken):
                result[index], excess, replaced = own, shifted, replaced + 1
                taken.add(own)
                break
    log.info("%d of %d rejected summaries are the model's own mistakes.", replaced, len(triples))
    return result
