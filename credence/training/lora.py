"""PEFT's LoRA layer in fewer passes over memory: the same sums, accumulated in place."""

from functools import partial
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear


class _LoraProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Any, weight: Any, bias: Any, down: Any, up: Any, scale: float) -> Any:
        rows, down, up = x.flatten(0, -2).to(weight.dtype), down.to(weight.dtype), (up * scale).to(weight.dtype)
        narrow = rows @ down.T
        ctx.save_for_backward(rows, weight, down, up, narrow)
        ctx.scale = scale
        return torch.nn.functional.linear(rows, weight, bias).addmm_(narrow, up.T).unflatten(0, x.shape[:-1])

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        rows, weight, down, up, narrow = ctx.saved_tensors
        wide_gradient = gradients[0].flatten(0, -2)
        narrow_gradient = wide_gradient @ up
        x_gradient = None
        if ctx.needs_input_grad[0]:
            x_gradient = (wide_gradient @ weight).addmm_(narrow_gradient, down).unflatten(0, gradients[0].shape[:-1])
        return x_gradient, None, None, narrow_gradient.T @ rows, (wide_gradient.T @ narrow) * ctx.scale, None


def _forward(layer: Any, x: torch.Tensor) -> Any:
    base = layer.base_layer
    if layer.disable_adapters:
        return base(x)
    (name,) = layer.active_adapters
    down, up = layer.lora_A[name].weight, layer.lora_B[name].weight
    return _LoraProduct.apply(x, base.weight, base.bias, down, up, layer.scaling[name])  # type: ignore[no-untyped-call]


def fuse_lora(model: torch.nn.Module) -> None:
    """For plain LoRA without dropout, which is all that a recipe can ask for. Quantised layers are left to PEFT."""
    for layer in model.modules():
        if type(layer) is LoraLinear and type(layer.base_layer) is torch.nn.Linear:
            layer.forward = partial(_forward, layer)  # type: ignore[method-assign]
