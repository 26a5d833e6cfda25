"""Scoring summaries with what they share computed once, and logits for summary tokens only.

A pair becomes one row: the chosen sequence, then the rejected one from the token where it departs. A mask keeps
that tail from seeing the chosen side. Sharing the prompt is due to Wang and Hegde (2024), arXiv:2410.20305.
"""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import torch

# Matrix kernels are compiled for each shape; rounding lengths up lets them be reused.
_LENGTH_STEP = 16


@dataclass(frozen=True)
class Scores:
    """What TRL's fused head returns: for each sequence and next token, zero outside the summary."""

    log_probs: torch.Tensor
    entropy: torch.Tensor
    mean_logits: torch.Tensor
    is_top1: torch.Tensor


@dataclass(frozen=True)
class _Row:
    ids: list[int]
    positions: list[int]
    shared: int
    tail_start: int
    targets: list[tuple[int, int, int]]
    """Sequence, index of a summary token in it, and how far from the row's end that token is predicted."""


def shared_length(first: list[int], second: list[int]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))


def _pack(members: list[int], sequences: list[list[int]], labels: list[list[int]]) -> _Row:
    first, last = sequences[members[0]], sequences[members[-1]]
    # The final token predicts nothing, so it is never fed.
    shared = shared_length(first[:-1], last[:-1])
    ids, tail_start = first[:-1] + last[shared:-1], len(first) - 1
    targets = []
    for member in members:
        for index, label in enumerate(labels[member]):
            if label != -100:
                in_tail = member != members[0] and index > shared
                targets.append((member, index, index - 1 + (tail_start - shared) * in_tail - len(ids)))
    return _Row(ids, [*range(tail_start), *range(shared, len(last) - 1)], shared, tail_start, targets)


def _model_inputs(rows: list[_Row], dtype: torch.dtype, device: torch.device) -> dict[str, torch.Tensor]:
    """Padded on the left, so that every row's summaries lie at its end."""
    width = -(-max(len(row.ids) for row in rows) // _LENGTH_STEP) * _LENGTH_STEP
    # Additive: eager attention silently misreads a boolean mask. Infinite: Phi-2's scores can outweigh fp16's minimum.
    hidden = -torch.inf
    mask = torch.full((len(rows), 1, width, width), hidden, dtype=dtype, device=device).triu_(1)
    ids, positions = torch.zeros(2, len(rows), width, dtype=torch.long, device=device)
    for index, row in enumerate(rows):
        pad = width - len(row.ids)
        ids[index, pad:], positions[index, pad:] = torch.tensor(row.ids), torch.tensor(row.positions)
        mask[index, 0, pad:, :pad] = hidden
        mask[index, 0, pad + row.tail_start :, pad + row.shared : pad + row.tail_start] = hidden
    return {"input_ids": ids, "position_ids": positions, "attention_mask": mask}


def score_summaries(
    model: Any, input_ids: torch.Tensor, attention_mask: torch.Tensor, labels: torch.Tensor, *, paired: bool
) -> Scores:
    """Sequences are padded on the right. If `paired`, the first half are chosen and the second half rejected."""
    device, count = input_ids.device, len(input_ids)
    sequences = [ids[:length] for ids, length in zip(input_ids.tolist(), attention_mask.sum(1).tolist(), strict=True)]
    groups = [[i, i + count // 2] for i in range(count // 2)] if paired else [[i] for i in range(count)]
    label_lists = labels.tolist()
    rows = [_pack(members, sequences, label_lists) for members in groups]
    targets = [(index, *target) for index, row in enumerate(rows) for target in row.targets]
    row, sequence, token, from_end = torch.tensor(targets, device=device).unbind(1)

    dtype = next(parameter.dtype for parameter in model.parameters() if parameter.is_floating_point())
    # Indices, not a count: after a slice, torch copies the whole output matrix for the product.
    keep = torch.arange(int(from_end.min()) // _LENGTH_STEP * _LENGTH_STEP, 0, device=device)
    logits = model(**_model_inputs(rows, dtype, device), logits_to_keep=keep, use_cache=False).logits.float()
    log_probs, wanted = logits.log_softmax(-1), labels[sequence, token]

    def spread(values: torch.Tensor) -> torch.Tensor:
        return values.new_zeros(count, input_ids.shape[1] - 1).index_put((sequence, token - 1), values)

    with torch.no_grad():
        entropy = -(log_probs.exp() * log_probs).sum(-1)[row, from_end]
        mean_logits, is_top1 = logits.mean(-1)[row, from_end], logits.argmax(-1)[row, from_end] == wanted
    return Scores(spread(log_probs[row, from_end, wanted]), spread(entropy), spread(mean_logits), spread(is_top1))
