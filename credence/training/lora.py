"""PEFT's LoRA layer in fewer passes over memory: the same sums, accumulated in place."""

from functools import partial
from typing import Any

import torch
from peft.tuners.lora import LoraLayer


def _weight(base: Any) -> Any:
    """A 4-bit weight is unpacked for each pass, and never kept."""
    if not hasattr(base.weight, "quant_state"):
        return base.weight
    from bitsandbytes.functional import dequantize_4bit

    return dequantize_4bit(base.weight.data, base.weight.quant_state)


class _LoraProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Any, base: Any, down: Any, up: Any, scale: float) -> Any:
        weight = _weight(base)
        rows, down, up = x.flatten(0, -2).to(weight.dtype), down.to(weight.dtype), (up * scale).to(weight.dtype)
        narrow = rows @ down.T
        ctx.save_for_backward(rows, down, up, narrow)
        ctx.base, ctx.scale = base, scale
        return torch.nn.functional.linear(rows, weight, base.bias).addmm_(narrow, up.T).unflatten(0, x.shape[:-1])

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        rows, down, up, narrow = ctx.saved_tensors
        wide_gradient = gradients[0].flatten(0, -2)
        narrow_gradient = wide_gradient @ up
        x_gradient = None
        if ctx.needs_input_grad[0]:
            x_gradient = (wide_gradient @ _weight(ctx.base)).addmm_(narrow_gradient, down)
            x_gradient = x_gradient.unflatten(0, gradients[0].shape[:-1])
        return x_gradient, None, narrow_gradient.T @ rows, (wide_gradient.T @ narrow) * ctx.scale, None


def _forward(layer: Any, x: torch.Tensor) -> Any:
    if layer.disable_adapters:
        return layer.base_layer(x)
    (name,) = layer.active_adapters
    down, up = layer.lora_A[name].weight, layer.lora_B[name].weight
    return _LoraProduct.apply(x, layer.base_layer, down, up, layer.scaling[name])  # type: ignore[no-untyped-call]


def fuse_lora(model: torch.nn.Module) -> None:
    """For plain LoRA without dropout, which is all that a recipe can ask for."""
    for layer in model.modules():
        if isinstance(layer, LoraLayer) and isinstance(layer.base_layer, torch.nn.Linear):
            layer.forward = partial(_forward, layer)
