"""What an adapter's folder holds, read without torch."""

from pathlib import Path

from pydantic import BaseModel

from credence.errors import CredenceError
from credence.files import read_json

ADAPTER_WEIGHTS, ADAPTER_CONFIG = "adapter_model.safetensors", "adapter_config.json"
EXPORT_RECORD = "export.json"
"""Marks a whole model that has an adapter merged in."""


class _AdapterConfig(BaseModel):
    base_model_name_or_path: str


def base_of(adapter: Path) -> str:
    """The model that an adapter folder was trained on."""
    for name in (ADAPTER_CONFIG, ADAPTER_WEIGHTS):
        if not (adapter / name).is_file():
            raise CredenceError(f"{adapter} is not an adapter folder: it has no {name}")
    return read_json(adapter / ADAPTER_CONFIG, _AdapterConfig).base_model_name_or_path
