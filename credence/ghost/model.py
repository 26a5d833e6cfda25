"""A model is a folder: int8 ONNX weights, a tokenizer, and the settings chosen on validation."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import onnxruntime
from pydantic import BaseModel, Field, FiniteFloat

from credence.errors import CredenceError
from credence.files import read_json, shipped
from credence.ghost.encoder import Encoder, Floats, Integers, load_tokenizer
from credence.hub import locate
from credence.settings import GHOST, models_are_off

Kind = Literal["classifier", "values"]

SETTINGS, WEIGHTS, TOKENIZER = "settings.json", "model.onnx", "tokenizer.json"
_MOST_THREADS = 8
_SHIPPED = {"classifier": "models/ghost", "values": "models/values"}


class Settings(BaseModel):
    format: Literal[1] = 1
    kind: Kind
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5
    """The least score of a tracked remark, or of a word that is part of a value."""
    calibration: tuple[FiniteFloat, FiniteFloat] = (1, 0)
    """Slope and intercept, on the log-odds of a remark being tracked."""
    sha256: dict[str, str] = {}


@dataclass(frozen=True)
class Model:
    encoder: Encoder
    settings: Settings


def onnx_encoder(folder: Path) -> Encoder:
    """Windows run side by side, never in one batch: int8 scales are set per call, so a batch would sway its members."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / WEIGHTS, options, providers=["CPUExecutionProvider"])

    def run_one(ids: Integers) -> Floats:
        logits: Floats = session.run(None, {"input_ids": ids[None]})[0][0]
        return logits

    def run(windows: list[Integers]) -> list[Floats]:
        if len(windows) < 2:
            return list(map(run_one, windows))
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            return list(pool.map(run_one, windows))

    tokenizer = load_tokenizer((folder / TOKENIZER).read_text(encoding="utf-8"))
    return Encoder(tokenizer, session.get_outputs()[0].shape[-1], run)


def _settings(folder: Path) -> Settings:
    if not (folder / SETTINGS).is_file():
        raise CredenceError(f"{folder} is not a model folder: it has no {SETTINGS}")
    return read_json(folder / SETTINGS, Settings)


def file_hashes(folder: Path) -> dict[str, str]:
    hashes = {}
    for path in (folder / WEIGHTS, folder / TOKENIZER):
        with path.open("rb") as stream:
            hashes[path.name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return hashes


@cache
def load_model(folder: Path) -> Model:
    """Damaged weights can load without complaint and answer wrongly, so each file is checked against its hash."""
    settings, way_out = _settings(folder), f"restore it, or set {GHOST}=off to do without"
    try:
        hashes = file_hashes(folder)
    except OSError as error:
        raise CredenceError(f"{error.filename}: {error.strerror}; {way_out}") from error
    for name, found in hashes.items():
        if found != settings.sha256.get(name):
            raise CredenceError(f"{folder / name} is damaged; {way_out}")
    return Model(onnx_encoder(folder), settings)


@cache
def _folder(kind: Kind, setting: str) -> Path:
    names = [] if setting.lower() in ("on", "1", "true", "yes") else filter(None, setting.split(os.pathsep))
    try:
        # The hooks run on every prompt, so once a model is cached they never wait for the Hub.
        folders = [locate(name, (SETTINGS, WEIGHTS, TOKENIZER)).resolve() for name in names]
        own = {_settings(folder).kind: folder for folder in folders}
    except CredenceError as error:
        raise CredenceError(f"{GHOST}: {error}") from error
    return own.get(kind) or shipped(_SHIPPED[kind])


def configured_model(kind: Kind) -> Model | None:
    """The shipped model, the user's own, or None if the stage is off."""
    return None if models_are_off() else load_model(_folder(kind, os.environ.get(GHOST, "").strip()))
