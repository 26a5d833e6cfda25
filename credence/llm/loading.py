"""Loading a causal model, its tokenizer and its adapter."""

import gc
import warnings
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel, get_peft_model_state_dict
from safetensors import SafetensorError, safe_open
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig

from credence.errors import CredenceError
from credence.hub import explained, is_only_in_cache
from credence.llm.adapter import ADAPTER_WEIGHTS
from credence.llm.attention import BLOCKED_ATTENTION
from credence.llm.hardware import detect_hardware


def _config(name: str) -> Any:
    return AutoConfig.from_pretrained(name, local_files_only=is_only_in_cache(name))


def load_tokenizer(name: str) -> Any:
    with explained(f"cannot load the tokenizer of “{name}”"):
        return AutoTokenizer.from_pretrained(name, config=_config(name), local_files_only=is_only_in_cache(name))


def load_base(name: str, dtype: torch.dtype, *, stock: bool = False, in_4bit: bool = False) -> Any:
    """`stock` leaves the model as transformers builds it."""
    gc.collect()  # The last stage's model is held by reference cycles, and two do not fit a T4.
    hardware = detect_hardware()
    # Phi-2's attention scores overflow fp16, unless SDPA sums them in fp32.
    is_blocked = hardware.device == "cpu" and not stock and dtype != torch.float16
    nf4 = {"bnb_4bit_quant_type": "nf4", "bnb_4bit_use_double_quant": True, "bnb_4bit_compute_dtype": dtype}
    with explained(f"cannot load the model “{name}”"):
        config = _config(name)
        if getattr(config, "hidden_act", None) == "gelu_new" and not stock:
            config.hidden_act = "gelu_pytorch_tanh"  # The same function as one kernel, which stores one tensor.
        return AutoModelForCausalLM.from_pretrained(
            name,
            config=config,
            local_files_only=is_only_in_cache(name),
            dtype=dtype,
            attn_implementation=BLOCKED_ATTENTION if is_blocked else "sdpa",
            device_map={"": hardware.place},
            **({"quantization_config": BitsAndBytesConfig(load_in_4bit=True, **nf4)} if in_4bit else {}),
        )


def attach(base: Any, adapter: Path, *, trainable: bool = False) -> Any:
    """PEFT only warns of layers that it has no weights for, and says nothing of weights that it has no layer for."""
    problem = f"{adapter}: the adapter is damaged or is not for “{base.name_or_path}”"
    try:
        with warnings.catch_warnings(action="ignore"):
            model = PeftModel.from_pretrained(base, str(adapter), is_trainable=trainable)
        with safe_open(adapter / ADAPTER_WEIGHTS, "pt") as weights:
            unmatched = set(weights.keys()) ^ set(get_peft_model_state_dict(model, save_embedding_layers=False))
    except torch.OutOfMemoryError:
        raise
    except (SafetensorError, RuntimeError, ValueError) as error:
        raise CredenceError(f"{problem}: {' '.join(str(error).split())[:300]}") from error
    if unmatched:
        raise CredenceError(f"{problem}: only one of them has {min(unmatched)}")
    return model
