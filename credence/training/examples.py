"""Triples to token ids. Nothing is ever truncated: a cut summary would lose its last label and its end token."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypedDict

from credence.compress.format import claim_lines, status_offsets
from credence.data.dataset import Triple
from credence.errors import CredenceError
from credence.llm.local import encode
from credence.training.shared_prefix import shared_length

log = logging.getLogger(__name__)


class Example(TypedDict):
    prompt_ids: list[int]
    chosen_ids: list[int]
    rejected_ids: list[int]
    status_positions: list[int]
    """Where in `chosen_ids` the summary commits to each claim's status."""
    status_weights: list[float]


def _summary_tokens(tokenizer: Any, summary: str) -> tuple[list[int], list[int]]:
    summary = summary.removesuffix(tokenizer.eos_token)
    encoded = tokenizer(summary, add_special_tokens=False, split_special_tokens=True, verbose=False)
    ids = [*encoded["input_ids"], tokenizer.eos_token_id]
    deciding = (encoded.char_to_token(offset) for offset in status_offsets(summary))
    return ids, [len(ids) - 1 if position is None else position for position in deciding]


def tokenise(triple: Triple, tokenizer: Any, doubt_weight: float = 1.0) -> Example:
    chosen, status_positions = _summary_tokens(tokenizer, triple.chosen)
    lines = claim_lines(triple.chosen.removesuffix(tokenizer.eos_token))
    return Example(
        prompt_ids=encode(tokenizer, triple.prompt),
        chosen_ids=chosen,
        rejected_ids=_summary_tokens(tokenizer, triple.rejected)[0],
        status_positions=status_positions,
        status_weights=[float(doubt_weight) if line.in_doubt else 1.0 for line in lines],
    )


def packed_length(example: Example, *, paired: bool = True) -> int:
    """Its tokens, with what the two summaries share counted once."""
    chosen, rejected = example["chosen_ids"], example["rejected_ids"]
    return len(example["prompt_ids"]) + len(chosen) + paired * (len(rejected) - shared_length(chosen, rejected))


def trainable(triples: Sequence[Triple], tokenizer: Any, max_length: int) -> tuple[list[Triple], dict[str, int]]:
    """The triples that can be trained on whole, and how many were dropped for each reason."""
    kept, dropped = [], Counter[str]()
    for triple in triples:
        example = tokenise(triple, tokenizer)
        longer = max(len(example["chosen_ids"]), len(example["rejected_ids"]))
        if not (triple.prompt.strip() and triple.chosen.strip() and triple.rejected.strip()):
            dropped["empty"] += 1
        elif example["chosen_ids"] == example["rejected_ids"]:
            dropped["identical on both sides"] += 1
        elif len(example["prompt_ids"]) + longer > max_length:
            dropped[f"longer than max_length ({max_length} tokens)"] += 1
        else:
            kept.append(triple)
    for reason, count in dropped.items():
        log.warning("Dropped %d of %d pairs: %s.", count, len(triples), reason)
    if not kept:
        raise CredenceError("no pair is left to train on; check the data, or raise max_length")
    return kept, dict(dropped)
