"""The run folder, and its record of what made it."""

import platform
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from credence.errors import CredenceError
from credence.files import ASIDE, read_json, write_json
from credence.training.recipe import Recipe

_PACKAGES = ("credence-ai", "torch", "transformers", "trl", "peft", "datasets", "accelerate")
RECORD = "run.json"
_LOCK = ".lock"
# All that a run writes in its folder. Overwriting removes these and nothing else.
_CONTENTS = ("data", "checkpoints", "adapters", "eval", "dpo-pairs.jsonl", RECORD)


class StageRecord(BaseModel):
    examples: int
    losses: list[float]
    seconds: float
    """Since the stage last started or resumed."""


class RunRecord(BaseModel):
    format: Literal[1] = 1
    status: Literal["unfinished", "finished", "failed"] = "unfinished"
    failure: str | None = None
    recipe: Recipe
    versions: dict[str, str]
    hardware: str
    data_sha256: str | None = None
    dropped: dict[str, int] = {}
    stages: dict[str, StageRecord] = {}


@dataclass(frozen=True)
class Run:
    folder: Path
    record: RunRecord

    @classmethod
    def open(cls, folder: Path) -> "Run":
        if not (folder / RECORD).is_file():
            raise CredenceError(f"{folder} is not a run folder: it has no {RECORD}")
        return cls(folder, read_json(folder / RECORD, RunRecord))

    @property
    def data(self) -> Path:
        return self.folder / "data"

    def adapter(self, name: str) -> Path:
        return self.folder / "adapters" / name

    def adapter_names(self) -> list[str]:
        """SFT, then the DPO epochs in order."""
        names = [path.name for path in self.adapter("").glob("*") if not path.suffix]
        return sorted(names, key=lambda name: (len(name), name))

    def require_sound(self) -> None:
        if self.record.status == "failed":
            raise CredenceError(f"{self.folder} failed ({self.record.failure}), so nothing in it can be chosen")

    def save(self) -> None:
        write_json(self.folder / RECORD, self.record)


def folder_with(record: str, folder: Path) -> Path:
    """The folder, or its only subfolder with this file: `kaggle kernels output` puts a run one level down."""
    inner = [] if (folder / record).exists() else list(folder.glob(f"*/{record}"))
    return inner[0].parent if len(inner) == 1 else folder


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


def lock_folder(folder: Path, record: str) -> AbstractContextManager[object]:
    """Against other processes. The folder must be empty, or hold a run with this record."""
    if not (folder / record).exists() and any(not path.name.startswith((_LOCK, ASIDE)) for path in folder.glob("*")):
        raise CredenceError(f"{folder} is not empty and is not a run folder; choose another with --out")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise CredenceError(f"another process is training in {folder}") from error


@contextmanager
def claim_run(folder: Path, recipe: Recipe, hardware: str, *, overwrite: bool, keep: Path | None) -> Iterator[Run]:
    """This recipe's run in the folder, new or as it was left, locked against other processes."""
    with lock_folder(folder, RECORD):
        if (folder / RECORD).exists() and not overwrite:
            run = Run.open(folder)
            if run.record.status == "failed":
                raise CredenceError(f"the run in {folder} failed ({run.record.failure}); --overwrite starts again")
            if run.record.recipe != recipe:
                raise CredenceError(f"{folder} holds a run of another recipe; choose another --out, or --overwrite it")
        else:
            _clear(folder, keep)
            run = Run(folder, RunRecord(recipe=recipe, versions=versions(), hardware=hardware))
            run.save()
        yield run


def _clear(folder: Path, keep: Path | None) -> None:
    for path in (folder / name for name in _CONTENTS):
        if not path.is_dir():
            path.unlink(missing_ok=True)
        elif not (keep and keep.resolve().is_relative_to(path.resolve())):
            shutil.rmtree(path)
