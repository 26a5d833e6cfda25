"""A whole run: teacher, student, export, check, thresholds. Calling it again carries on where it stopped."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from credence.errors import CredenceError
from credence.files import read_json, write_json, write_text
from credence.ghost.encoder import Encoder, softmax
from credence.ghost.model import SETTINGS, TOKENIZER, WEIGHTS, Kind, file_hashes, onnx_encoder
from credence.llm.hardware import detect_hardware
from credence.training.ghost.classifying import classifying
from credence.training.ghost.export import export_int8
from credence.training.ghost.fitting import fit, tokenizer_json, torch_encoder
from credence.training.ghost.recipe import GHOST_RECORD, MODEL, EncoderStage, GhostRecipe, GhostRecord
from credence.training.ghost.tagging import tagging
from credence.training.ghost.task import Lesson, Task
from credence.training.run import lock_folder, versions

log = logging.getLogger(__name__)


class _Trained(NamedTuple):
    weights: Path
    encoder: Encoder


def _sha256(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def train_ghost(
    recipe: GhostRecipe,
    folder: Path,
    own: Sequence[Path] = (),
    unlabelled: Sequence[Path] = (),
    *,
    with_corpus: bool = True,
    overwrite: bool = False,
) -> GhostRecord:
    if unlabelled and not recipe.teacher:
        raise CredenceError("--unlabelled needs a recipe with a teacher to label it")
    task: Task = (classifying if recipe.kind == "classifier" else tagging)(recipe, own, with_corpus, unlabelled)
    for stage in filter(None, (recipe.teacher, recipe.student)):
        tokenizer_json(stage.model_name_or_path)  # Refuse a wrong name before anything is written or removed.
    hardware = detect_hardware().description
    record = GhostRecord(recipe=recipe, data_sha256=_sha256(task), versions=versions(), hardware=hardware)
    with lock_folder(folder, GHOST_RECORD):
        if (folder / MODEL).exists() and not overwrite:
            finished = read_json(folder / GHOST_RECORD, GhostRecord)
            if (finished.recipe, finished.data_sha256) != (recipe, record.data_sha256):
                raise CredenceError(f"{folder} holds a model of another recipe or data; change --out, or --overwrite")
            log.info("%s is already trained, and is left as it is.", folder)
            return finished
        if not (folder / GHOST_RECORD).exists():
            write_json(folder / GHOST_RECORD, record)
        log.info("Training the %s model on %s.", recipe.kind, hardware)
        teacher = _trained("Teacher", recipe.teacher, None, task, recipe.seed, folder) if recipe.teacher else None
        _export(_trained("Student", recipe.student, teacher, task, recipe.seed, folder), teacher, task, record, folder)
    return record


def _trained(
    title: str, stage: EncoderStage, teacher: _Trained | None, task: Task, seed: int, folder: Path
) -> _Trained:
    """Weights are kept under a name made of all that went into them, so a new student reuses the teacher."""
    rng = Random(seed)
    epochs = [task.lessons(epoch, rng) for epoch in range(stage.num_train_epochs)]
    material: list[object] = [(one.passage.text, one.targets.tobytes()) for lessons in epochs for one in lessons]
    if teacher:
        unlabelled = [task.unlabelled(epoch, rng) for epoch in range(len(epochs))]
        material += [teacher.weights.name, unlabelled]
    weights = folder / "encoders" / f"{title.lower()}-{_sha256(stage, seed, material)[:12]}"
    if not weights.exists():
        if teacher:
            for lessons, passages in zip(epochs, unlabelled, strict=True):
                lessons += map(Lesson, passages, map(softmax, teacher.encoder.scores(passages)))
        fit(title, stage, epochs, task.class_weights, seed, weights)
    return _Trained(weights, torch_encoder(weights, stage))


def _agreement(first: Encoder, second: Encoder, task: Task, kind: Kind) -> float:
    """The share of passages' units that both put in the same class, leaving out words that neither tags."""
    passages = task.validation_passages()
    ours, theirs = (np.concatenate(list(encoder.scores(passages))).argmax(-1) for encoder in (first, second))
    counted = (ours > 0) | (theirs > 0) if kind == "values" else np.ones(len(ours), bool)
    return float((ours == theirs)[counted].mean()) if counted.any() else 1.0


def _export(student: _Trained, teacher: _Trained | None, task: Task, record: GhostRecord, folder: Path) -> None:
    recipe, partial = record.recipe, folder / f"{MODEL}.tmp"
    write_text(partial / TOKENIZER, tokenizer_json(recipe.student.model_name_or_path))
    export_int8(student.weights, partial / WEIGHTS)
    exported = onnx_encoder(partial)
    record.export_agreement = _agreement(student.encoder, exported, task, recipe.kind)
    if record.export_agreement < recipe.min_export_agreement:
        raise CredenceError(
            f"the int8 export agrees with the torch model on only {record.export_agreement:.1%} of validation, "
            f"under min_export_agreement ({recipe.min_export_agreement:.0%}); no model was written"
        )
    encoders = {"teacher": teacher.encoder if teacher else None, "student": student.encoder, "int8": exported}
    tuned = {name: task.tune(encoder) for name, encoder in encoders.items() if encoder}
    record.validation = {name: result.figures for name, result in tuned.items()}
    write_json(partial / SETTINGS, tuned["int8"].settings.model_copy(update={"sha256": file_hashes(partial)}))
    write_text(partial / "README.md", _card(record))
    if (folder / MODEL).exists():
        shutil.rmtree(folder / MODEL)
    write_json(folder / GHOST_RECORD, record)
    partial.rename(folder / MODEL)


def _card(record: GhostRecord) -> str:
    figures = ", ".join(f"{name} {value:.3f}" for name, value in record.validation["int8"].items())
    return (
        f"# Credence {record.recipe.kind} model\n\n"
        f"`{Path(record.recipe.student.model_name_or_path).name}`, fine-tuned and exported as int8 ONNX. "
        "To use it, set `CREDENCE_GHOST` to this folder.\n\n"
        f"On the validation set that chose its threshold: {figures}. Data SHA-256: `{record.data_sha256}`.\n"
    )
