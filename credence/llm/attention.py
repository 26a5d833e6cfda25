"""Causal attention as plain matrix products, which on a CPU are several times faster than torch's fused kernel."""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import eager_mask

BLOCKED_ATTENTION = "credence_blocked"
_BLOCK = 256


def blocked_attention(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor,
    scaling: float,
    dropout: float = 0.0,
    softcap: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Each block of queries skips the keys after it, and query heads that share a key head share one product."""
    length, past = query.shape[2], key.shape[2] - query.shape[2]
    grouped = (query * scaling).unflatten(1, (key.shape[1], -1))
    group = grouped.shape[2]
    blocks = []
    for start in range(0, length, _BLOCK):
        end = min(length, start + _BLOCK)
        seen = past + end
        scores = grouped[:, :, :, start:end].flatten(2, 3) @ key[:, :, :seen].mT
        if softcap:
            scores = torch.tanh(scores / softcap) * softcap
        scores = scores.unflatten(2, (group, -1)) + attention_mask[:, :, None, start:end, :seen]
        weights = torch.nn.functional.dropout(scores.softmax(-1), dropout, module.training)
        blocks.append((weights.flatten(2, 3) @ value[:, :, :seen]).unflatten(2, (group, -1)))
    return torch.cat(blocks, dim=3).flatten(1, 2).transpose(1, 2).contiguous(), None


AttentionInterface.register(BLOCKED_ATTENTION, blocked_attention)
AttentionMaskInterface.register(BLOCKED_ATTENTION, eager_mask)
