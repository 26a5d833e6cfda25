"""Finding unverified claims with small local models. Runs on onnxruntime and tokenizers, without torch."""

from credence.ghost.classifier import Judgement, classify, classify_all
from credence.ghost.values import Value, find_values

__all__ = ["Judgement", "Value", "classify", "classify_all", "find_values"]
