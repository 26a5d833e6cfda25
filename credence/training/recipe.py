"""Recipes: YAML in TRL's field names, with overrides from the command line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import ConfigDict, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from credence.errors import CredenceError
from credence.files import Model, Typed, parse_yaml, read_text, shipped, validate

STAGES = ("sft", "dpo")
Row = TypeVar("Row")


class Stage(Typed):
    """Fields other than ours go to the stage's config: `TrainingArguments` for SFT, `DPOConfig` for DPO."""

    model_config = ConfigDict(extra="allow")
    max_examples: PositiveInt | None = None
    doubt_weight: PositiveFloat = 1
    """In the qualifier term, how many settled claims one uncertain claim counts for."""

    @property
    def trainer_fields(self) -> dict[str, Any]:
        # YAML reads 5e-4, with no dot, as a string.
        return {name: _as_number(value) for name, value in (self.model_extra or {}).items()}


class DpoStage(Stage):
    on_policy: bool = False


class Recipe(Typed):
    model_config = ConfigDict(extra="forbid")
    model_name_or_path: str
    dtype: Literal["auto", "float16", "bfloat16", "float32"] = "auto"
    load_in_4bit: bool = False
    checkpoint_above_tokens: NonNegativeInt = 0
    """A stage with `activation_checkpointing` does without it on batches up to this size."""
    lora_r: PositiveInt = 32
    lora_alpha: PositiveInt = 32
    lora_target_modules: str | list[str] = "all-linear"
    seed: int = 7
    max_length: PositiveInt = 2048
    qualifier_weight: NonNegativeFloat = 0.3
    dataset_size: PositiveInt = 5000
    eval_conversations: PositiveInt | None = None
    sft: Stage = Stage()
    dpo: DpoStage = DpoStage()

    def stage(self, name: str) -> Stage:
        return self.dpo if name == "dpo" else self.sft

    def share_of(self, stage: str, rows: list[Row]) -> list[Row]:
        """SFT takes the first and DPO the last: a model makes few mistakes on what it was just taught."""
        count = self.stage(stage).max_examples or len(rows)
        return rows[-count:] if stage == "dpo" else rows[:count]


def _as_number(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value


def shipped_recipes(folder: str = "training") -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped(folder).glob("*.yaml"))}


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    return read_recipe(Recipe, shipped_recipes(), name, overrides)


def read_recipe(kind: type[Model], known: dict[str, Path], name: str, overrides: Sequence[str]) -> Model:
    """`name` is a known recipe or a file. Each override is `field=value` or `stage.field=value`."""
    path = known.get(name, Path(name))
    if not path.is_file():
        raise CredenceError(f"no recipe “{name}”: give a YAML file or one of {', '.join(known)}")
    fields = parse_yaml(read_text(path), str(path))
    if not isinstance(fields, dict):
        raise CredenceError(f"{path}: a recipe is a mapping of fields to values")
    for override in overrides:
        key, equals, value = override.partition("=")
        stage, _, field = key.strip().rpartition(".")
        target = fields.setdefault(stage, {}) if stage else fields
        if not equals or not isinstance(target, dict):
            raise CredenceError(f"--set {override}: write field=value or stage.field=value")
        target[field] = parse_yaml(value, f"--set {override}")
    return validate(kind, fields, f"{path} with --set" if overrides else str(path))
