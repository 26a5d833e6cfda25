"""What a stage leaves on disk. A kill at any moment leaves only whole checkpoints and whole adapters in use."""

import math
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm
from transformers import Trainer, TrainerCallback

from credence.training.processes import is_first_process, wait_for_all
from credence.training.trainers import NonFiniteError

_WHOLE = "whole"


def _is_whole(checkpoint: Path) -> bool:
    """The mark lists each file's size: on a Drive folder, it may arrive before they do."""
    mark = checkpoint / _WHOLE
    return mark.exists() and set(mark.read_text().splitlines()) <= set(_sizes(checkpoint))


def _sizes(checkpoint: Path) -> list[str]:
    return [f"{path.stat().st_size} {path.relative_to(checkpoint)}" for path in checkpoint.rglob("*.*")]


def last_whole_checkpoint(folder: Path) -> Path | None:
    """Also removes checkpoints whose writing was cut short."""
    whole = []
    for checkpoint in folder.glob("checkpoint-*"):
        if _is_whole(checkpoint):
            whole.append(checkpoint)
        elif is_first_process():
            shutil.rmtree(checkpoint)
    return max(whole, key=lambda checkpoint: int(checkpoint.name.rpartition("-")[2]), default=None)


def save_adapter(trainer: Trainer, folder: Path) -> None:
    model: Any = trainer.model
    if not all(weight.isfinite().all() for weight in model.parameters() if weight.requires_grad):
        raise NonFiniteError("weights", trainer)
    if not is_first_process():
        return
    partial = folder.with_name(folder.name + ".tmp")
    model.save_pretrained(partial, selected_adapters=["default"], save_embedding_layers=False)
    (partial / "README.md").unlink()  # PEFT's blank card
    if folder.exists():
        shutil.rmtree(folder)
    partial.rename(folder)


class StageProgress(TrainerCallback):
    """Shows the time left, marks whole checkpoints, and calls `after_epoch` with each finished epoch's number."""

    def __init__(self, title: str, after_epoch: Callable[[int], None] = lambda _: None) -> None:
        self._title = title
        self._after_epoch = after_epoch

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar = tqdm(
            total=state.max_steps,
            initial=state.global_step,
            desc=self._title,
            smoothing=0.02,
            disable=not is_first_process(),
        )

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.update()
        # Here, before the step's checkpoint is written, so that a resumed run cannot skip an epoch's adapter.
        if float(state.epoch).is_integer() or state.global_step == state.max_steps:
            self._after_epoch(math.ceil(state.epoch))

    def on_log(self, args: Any, state: Any, control: Any, **details: Any) -> None:
        if "loss" in details["logs"]:
            self._bar.set_postfix(loss=f"{details['logs']['loss']:.3f}", refresh=False)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        wait_for_all()  # Each process adds its own random state.
        checkpoint = Path(args.output_dir) / f"checkpoint-{state.global_step}"
        if is_first_process():
            (checkpoint / _WHOLE).write_text("\n".join(_sizes(checkpoint)))

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()


class Deadline(TrainerCallback):
    """Stops at the first step that ends after a time, with a checkpoint."""

    def __init__(self, trainer: Trainer, at: float) -> None:
        self._accelerator, self._at = trainer.accelerator, at

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        is_late = torch.tensor(float(time.monotonic() >= self._at), device=args.device)
        if self._accelerator.reduce(is_late) and state.global_step < state.max_steps:
            control.should_save = control.should_training_stop = True
