"""Fine-tuning an encoder in torch, and running it behind the same interface as the exported one."""

import logging
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence
from tqdm.auto import tqdm
from transformers import AutoModelForTokenClassification, PrinterCallback, Trainer, set_seed

from credence.errors import CredenceError
from credence.ghost.encoder import NO_UNIT, Encoder, Floats, Integers, load_tokenizer, windows
from credence.llm import loading, local
from credence.llm.hardware import detect_hardware
from credence.training.checkpoints import StageProgress, last_whole_checkpoint
from credence.training.ghost.recipe import EncoderStage
from credence.training.ghost.task import Lesson
from credence.training.setup import encoder_config
from credence.training.trainers import finite

log = logging.getLogger(__name__)

_READING_BATCH_TOKENS = 2048


def load_encoder(name: str, **settings: Any) -> Any:
    # Its report of the new head and the unused pooler reads like a fault, and is none.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return AutoModelForTokenClassification.from_pretrained(
            name, attn_implementation="eager", dtype=torch.float32, **settings
        )
    except (OSError, ValueError) as error:
        raise CredenceError(f"cannot load the encoder “{name}”: {error}") from error


def tokenizer_json(name: str) -> str:
    return str(loading.load_tokenizer(name).backend_tokenizer.to_str())


def _padded(rows: Sequence[Integers], value: int = 0) -> torch.Tensor:
    return pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True, padding_value=value)


def _inputs(rows: Sequence[Integers]) -> dict[str, torch.Tensor]:
    return {"input_ids": _padded(rows), "attention_mask": _padded([np.ones_like(row) for row in rows])}


@torch.inference_mode()
def _run(model: Any, rows: list[Integers]) -> list[Floats]:
    logits: dict[int, Floats] = {}
    batches = list(local.batches_by_length(rows, _READING_BATCH_TOKENS))
    for batch in tqdm(batches, desc="Reading", leave=False, delay=2):
        inputs = {name: tensor.to(model.device) for name, tensor in _inputs([rows[index] for index in batch]).items()}
        logits.update(zip(batch, model(**inputs).logits.float().cpu().numpy(), strict=True))
    return [logits[index][: len(row)] for index, row in enumerate(rows)]


def torch_encoder(folder: Path, stage: EncoderStage) -> Encoder:
    hardware = detect_hardware()
    model = load_encoder(str(folder)).to(hardware.device, hardware.dtype).eval()
    tokenizer = load_tokenizer(tokenizer_json(stage.model_name_or_path))
    return Encoder(tokenizer, model.config.num_labels, partial(_run, model))


def _training_batches(lessons: Sequence[Lesson], stage: EncoderStage, rng: Random) -> list[dict[str, torch.Tensor]]:
    tokenizer = load_tokenizer(tokenizer_json(stage.model_name_or_path))
    read = list(windows(tokenizer, [lesson.passage for lesson in lessons]))
    rng.shuffle(read)
    batches = []
    for indices in local.batches_by_length([window.ids for window in read], stage.batch_tokens):
        batch, units, targets = [read[index] for index in indices], [], list[Floats]()
        for window in batch:
            scored, numbered = np.unique(window.units, return_inverse=True)
            # Every window opens with NO_UNIT, which sorts first. Units are numbered on through the batch.
            units.append(np.where(numbered, numbered - 1 + sum(map(len, targets)), NO_UNIT))
            targets.append(lessons[window.passage].targets[scored[1:]])
        inputs = _inputs([window.ids for window in batch])
        batches.append({**inputs, "units": _padded(units, NO_UNIT), "targets": torch.from_numpy(np.vstack(targets))})
    rng.shuffle(batches)
    return batches


class _UnitTrainer(Trainer):
    def __init__(self, model: Any, args: Any, batches: Any, class_weights: Sequence[float]) -> None:
        super().__init__(model, args, data_collator=lambda one: one[0], train_dataset=batches)
        self._class_weights = torch.tensor(class_weights, device=args.device)
        # The same divisor for every batch, so that a unit weighs the same in any of them.
        self._mean_units = sum(float(batch["targets"].sum()) for batch in batches) / len(batches)

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        logits = model(input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"]).logits.float()
        scoring, targets = inputs["units"] != NO_UNIT, inputs["targets"]
        units = inputs["units"][scoring]
        pooled = torch.zeros_like(targets).index_add(0, units, logits[scoring]) / units.bincount()[:, None]
        loss = torch.nn.functional.cross_entropy(pooled, targets, self._class_weights, reduction="sum")
        return finite(loss / self._mean_units, self)


def _trainable(stage: EncoderStage, classes: int) -> Any:
    model = load_encoder(stage.model_name_or_path, num_labels=classes)
    # Words that training never meets keep their place among those that it does.
    model.get_input_embeddings().requires_grad_(False)
    if stage.frozen_layers:
        layers = next(module for module in model.modules() if isinstance(module, torch.nn.ModuleList))
        for frozen in (model.base_model.embeddings, layers[: stage.frozen_layers]):
            frozen.requires_grad_(False)
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0 if name.endswith(("self.dropout", "attention.dropout")) else stage.dropout
    return model


def fit(
    title: str, stage: EncoderStage, epochs: Sequence[Sequence[Lesson]], weights: Sequence[float], seed: int, out: Path
) -> None:
    """Write the trained encoder to `out`, carrying on from a checkpoint beside it if there is one."""
    set_seed(seed)
    rng, checkpoints = Random(seed), out.with_suffix(".checkpoints")
    config = encoder_config(
        checkpoints,
        detect_hardware(),
        seed=seed,
        learning_rate=stage.learning_rate,
        warmup_steps=0.06,
        weight_decay=0.01,
        save_steps=stage.save_steps,
        # The dataset is whole batches, already in order, for all the epochs.
        num_train_epochs=1,
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
    )
    batches = [batch for lessons in epochs for batch in _training_batches(lessons, stage, rng)]
    model = _trainable(stage, len(weights))
    trainer = _UnitTrainer(model, config, batches, weights)
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(StageProgress(title))
    if checkpoint := last_whole_checkpoint(checkpoints):
        log.info("Resuming the %s from %s.", title.lower(), checkpoint.name)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    model.save_pretrained(out.with_suffix(".tmp"))
    out.with_suffix(".tmp").rename(out)
    shutil.rmtree(checkpoints)
