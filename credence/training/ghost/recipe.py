"""What `credence ghost train` trains, and its record of a run."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt

from credence.ghost.model import Kind
from credence.training.recipe import read_recipe, shipped_recipes

MODEL, GHOST_RECORD = "model", "ghost.json"


class EncoderStage(BaseModel):
    model_config = ConfigDict(extra="forbid")
    model_name_or_path: str
    num_train_epochs: PositiveInt = 3
    learning_rate: PositiveFloat = 1e-4
    batch_tokens: PositiveInt = 768
    frozen_layers: NonNegativeInt = 0
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0
    """Of hidden states. Attention has none: drawing its masks is slow on a CPU."""
    save_steps: PositiveInt = 250


class GhostRecipe(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Kind = "classifier"
    seed: int = 7
    max_examples: PositiveInt | None = None
    student: EncoderStage
    teacher: EncoderStage | None = None
    max_false_alarms: Annotated[float, Field(ge=0, le=1)] = 0.02
    min_values_found: Annotated[float, Field(ge=0, le=1)] = 0.97
    min_export_agreement: Annotated[float, Field(ge=0, le=1)] = 0.97


class GhostRecord(BaseModel):
    format: Literal[1] = 1
    recipe: GhostRecipe
    data_sha256: str
    versions: dict[str, str]
    hardware: str
    export_agreement: float | None = None
    validation: dict[str, dict[str, float]] = {}


def load_ghost_recipe(name: str, overrides: Sequence[str] = ()) -> GhostRecipe:
    return read_recipe(GhostRecipe, shipped_recipes("training/ghost"), name, overrides)
