"""From a recipe to a model with its adapter, and to the trainers' configs."""

import dataclasses
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from pydantic import TypeAdapter, ValidationError
from transformers import TrainingArguments, set_seed
from trl.trainer.dpo_config import DPOConfig

from credence.errors import CredenceError
from credence.llm.hardware import Hardware, detect_hardware
from credence.llm.loading import attach, load_base
from credence.training.lora import fuse_lora
from credence.training.processes import process_count
from credence.training.recipe import Recipe

_DEFAULTS: dict[str, Any] = {
    "logging_steps": 1,
    "logging_nan_inf_filter": False,
    "save_steps": 25,
    "report_to": "none",
    "activation_checkpointing": False,
    "ddp_find_unused_parameters": False,
}
# Resuming needs the checkpoint before the one being written; the collators need our columns.
_FIXED: dict[str, Any] = {
    "save_strategy": "steps",
    "eval_strategy": "no",
    "save_total_limit": 2,
    "remove_unused_columns": False,
    "disable_tqdm": True,
}
_FIXED_FOR_DPO = {"precompute_ref_log_probs": True, "max_length": None, "use_weighting": False}


def hardware_for(recipe: Recipe) -> Hardware:
    hardware = detect_hardware()
    return hardware if recipe.dtype == "auto" else dataclasses.replace(hardware, dtype=getattr(torch, recipe.dtype))


def recipe_for_this_machine() -> str:
    gigabytes = detect_hardware().gpu_bytes / 10**9
    return "phi2" if gigabytes >= 14 else "phi2-4bit" if gigabytes >= 8 else "quick"


def encoder_config(folder: Path, hardware: Hardware, **fields: Any) -> TrainingArguments:
    fields = {**_DEFAULTS, **fields, **_FIXED, **hardware.trainer_flags}
    return TrainingArguments(str(folder), **fields)


def trainer_config(recipe: Recipe, stage: str, folder: Path) -> Any:
    is_dpo = stage == "dpo"
    config_class: Any = DPOConfig if is_dpo else TrainingArguments
    given = recipe.stage(stage).trainer_fields
    fixed = {**_FIXED, **(_FIXED_FOR_DPO if is_dpo else {}), **hardware_for(recipe).trainer_flags}
    fixed |= {"output_dir": str(folder), "seed": recipe.seed}
    types: dict[str, Any] = {field.name: field.type for field in dataclasses.fields(config_class)}
    for name, value in given.items():
        if name not in types:
            raise CredenceError(f"{stage}.{name} is not a field of {config_class.__name__}")
        if name in fixed:
            raise CredenceError(f"{stage}.{name} is set by Credence, and cannot be given for a stage")
        if types[name] in (int, float, bool):
            try:
                given[name] = TypeAdapter(types[name]).validate_python(value)
            except ValidationError as error:
                raise CredenceError(f"{stage}.{name}: {error.errors()[0]['msg']}") from error
    # Processes share out the accumulated batches, so that a recipe means the same on any number of them.
    shared, left_over = divmod(given.get("gradient_accumulation_steps", 1), process_count())
    if left_over:
        raise CredenceError(
            f"{stage}.gradient_accumulation_steps must be a multiple of the {process_count()} processes"
        )
    given["gradient_accumulation_steps"] = shared
    try:
        return config_class(**(_DEFAULTS | given | fixed))
    except (ValueError, TypeError) as error:
        raise CredenceError(f"{stage}: {error}") from error


def with_adapter(base: Any, recipe: Recipe, start_from: Path | None = None) -> Any:
    """In training mode: on some CPUs, a 4-bit layer that runs in any other repacks its weights for good."""
    set_seed(recipe.seed)
    if start_from:
        return attach(base, start_from, trainable=True).train()
    config = LoraConfig(
        r=recipe.lora_r, lora_alpha=recipe.lora_alpha, target_modules=recipe.lora_target_modules, task_type="CAUSAL_LM"
    )
    try:
        return get_peft_model(base, config).train()
    except ValueError as error:
        raise CredenceError(f"lora_target_modules: {error}") from error


def trainable_model(recipe: Recipe, start_from: Path | None = None) -> Any:
    base = load_base(recipe.model_name_or_path, hardware_for(recipe).dtype, in_4bit=recipe.load_in_4bit)
    model = with_adapter(base, recipe, start_from)
    fuse_lora(model)
    return model
