"""From torch to int8 ONNX."""

import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import quantize_dynamic

from credence.training.ghost.fitting import load_encoder


class _Logits(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor) -> Any:
        return self.model(input_ids=input_ids).logits


def export_int8(folder: Path, out: Path) -> None:
    # Both libraries log advice that does not apply: torchvision is missing; pre-process a graph that is optimised.
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            program: Any = torch.onnx.export(
                _Logits(load_encoder(str(folder))).eval(),
                (torch.arange(9)[None],),
                dynamic_shapes=({1: "tokens"},),
                output_names=["logits"],
                verbose=False,
            )
            graph = program.model_proto
            # The quantiser infers shapes afresh; the nodes' notes hold stack traces, with local paths.
            del graph.graph.value_info[:]
            for node in graph.graph.node:
                del node.metadata_props[:]
            # Without reduce_range, processors that lack VNNI overflow.
            quantize_dynamic(graph, out, per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
