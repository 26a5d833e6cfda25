"""The SFT and DPO trainers. Both score through the shared prefix, and both add the qualifier term."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from datasets import Dataset, load_from_disk
from torch.nn.utils.rnn import pad_sequence
from transformers import Trainer, TrainerCallback
from transformers.modeling_layers import GradientCheckpointingLayer
from trl.trainer.dpo_trainer import DataCollatorForPreference, DPOTrainer

from credence.data.dataset import Triple
from credence.errors import CredenceError
from credence.training.examples import Example, packed_length, tokenise
from credence.training.processes import is_first_process, wait_for_all
from credence.training.recipe import Recipe
from credence.training.shared_prefix import Scores, score_summaries

# The loss scale starts at 2**16, and each skipped step halves it.
_MOST_SKIPPED = 20


class NonFiniteError(CredenceError):
    def __init__(self, what: str, trainer: Trainer) -> None:
        precision = "fp16" if trainer.args.fp16 else "bf16" if trainer.args.bf16 else "fp32"
        super().__init__(
            f"non-finite {what} at step {trainer.state.global_step + 1} (learning rate {trainer.args.learning_rate:g}, "
            f"{precision}): the weights diverged or the model overflows. Lower learning_rate, or check the base model"
        )


def _status_weights(examples: Sequence[Example], width: int) -> torch.Tensor:
    """Aligned with `Scores.log_probs`, where a token's score is one place before it."""
    weights = torch.zeros(len(examples), width - 1)
    for row, example in enumerate(examples):
        places = [len(example["prompt_ids"]) + position - 1 for position in example["status_positions"]]
        weights[row, places] = torch.tensor(example["status_weights"])
    return weights


class QualifierTerm:
    """λ times the mean loss on the tokens that state a claim's status.

    The mean is over the dataset's count of them, so a claim weighs the same in any batch.
    """

    def __init__(self, weight: float, examples: Sequence[Example]) -> None:
        self._scale = weight / (fmean(sum(example["status_weights"]) for example in examples) or 1)

    def __call__(self, scores: Scores, status_weights: torch.Tensor) -> torch.Tensor:
        return -self._scale * (scores.log_probs[: len(status_weights)] * status_weights).sum() / len(status_weights)


def finite(loss: torch.Tensor, trainer: Trainer) -> torch.Tensor:
    # All processes stop together, so that the first can record why.
    if not trainer.accelerator.reduce(loss.detach()).isfinite():
        raise NonFiniteError("loss", trainer)
    return loss


def _checkpoint_if_long(trainer: Any, tokens: int, most_tokens: int) -> None:
    """Checkpointing computes each layer twice, which only a long batch needs."""
    if trainer.args.activation_checkpointing:
        for layer in trainer.model.modules():
            if isinstance(layer, GradientCheckpointingLayer):
                layer.gradient_checkpointing = tokens > most_tokens


def _batch_tokens(examples: list[Example], *, paired: bool) -> torch.Tensor:
    return torch.tensor(len(examples) * max(packed_length(example, paired=paired) for example in examples))


def collate_summaries(examples: list[Example]) -> dict[str, torch.Tensor]:
    """Padding is told from the end token by length, never by id: in many models the two ids are the same."""

    def padded(rows: list[list[int]], value: int) -> torch.Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)

    sequences = [example["prompt_ids"] + example["chosen_ids"] for example in examples]
    return {
        "input_ids": padded(sequences, 0),
        "attention_mask": padded([[1] * len(sequence) for sequence in sequences], 0),
        "labels": padded([[-100] * len(example["prompt_ids"]) + example["chosen_ids"] for example in examples], -100),
        "status_weights": _status_weights(examples, max(map(len, sequences))),
        "tokens": _batch_tokens(examples, paired=False),
    }


class SummaryTrainer(Trainer):
    """SFT on the chosen summaries."""

    def __init__(self, model: Any, args: Any, examples: list[Example], recipe: Recipe) -> None:
        super().__init__(model, args, data_collator=collate_summaries, train_dataset=Dataset.from_list(examples))
        self.model_accepts_loss_kwargs = False  # Have Trainer average over accumulated batches.
        self._qualifier = QualifierTerm(recipe.qualifier_weight, examples)
        self._most_tokens = recipe.checkpoint_above_tokens
        self._mean_tokens = fmean(len(example["chosen_ids"]) for example in examples)

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        _checkpoint_if_long(self, int(inputs["tokens"]), self._most_tokens)
        scores = score_summaries(model, inputs["input_ids"], inputs["attention_mask"], inputs["labels"], paired=False)
        token_loss = -scores.log_probs.sum(1).mean() / self._mean_tokens
        return finite(token_loss + self._qualifier(scores, inputs["status_weights"]), self)


class _PairCollator(DataCollatorForPreference):
    def torch_call(self, examples: list[Any]) -> dict[str, Any]:
        batch = super().torch_call(examples)
        weights = _status_weights(examples, batch["input_ids"].shape[1])
        return {**batch, "status_weights": weights, "tokens": _batch_tokens(examples, paired=True)}


def _score_pairs(model: Any, *, input_ids: Any, attention_mask: Any, labels: Any, **_: Any) -> Scores:
    return score_summaries(model, input_ids, attention_mask, labels, paired=True)


def _on_disk(examples: list[Example], folder: Path) -> Any:
    """TRL saves the reference's scores beside a dataset's file, where other processes and a resumed run find them."""
    if is_first_process() and not folder.exists():
        Dataset.from_list(examples).save_to_disk(folder.with_suffix(".tmp"))
        folder.with_suffix(".tmp").rename(folder)
    wait_for_all()
    return load_from_disk(folder)


class PreferenceTrainer(DPOTrainer):
    """TRL's trainer and TRL's losses. Where TRL would call the model, it is handed our scoring function."""

    def __init__(self, model: Any, args: Any, examples: list[Example], recipe: Recipe, tokenizer: Any) -> None:
        self._qualifier = QualifierTerm(recipe.qualifier_weight, examples)
        self._most_tokens = recipe.checkpoint_above_tokens
        in_fp32 = [(weight, weight.data) for weight in model.parameters() if weight.requires_grad]
        super().__init__(
            model,
            args=args,
            data_collator=_PairCollator(pad_token_id=tokenizer.eos_token_id),
            train_dataset=_on_disk(examples, Path(args.output_dir) / "pairs"),
            processing_class=tokenizer,
        )
        # On a 4-bit base TRL rounds the adapter to bf16, in which DPO's small steps vanish.
        for weight, data in in_fp32:
            weight.data = data

    def _prepare_dataset(self, dataset: Any, *_: Any, **__: Any) -> Any:
        return dataset  # Already tokenised and fitted.

    def compute_ref_log_probs(self, model: Any, inputs: Any) -> Any:
        return super().compute_ref_log_probs(partial(_score_pairs, model), inputs)  # type: ignore[no-untyped-call]

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        _checkpoint_if_long(self, int(inputs["tokens"]), self._most_tokens)
        labels = inputs["input_ids"].masked_fill(inputs["completion_mask"] == 0, -100)
        scores = _score_pairs(model, labels=labels, **inputs)
        preference_loss = super().compute_loss(lambda **_: scores, inputs)  # type: ignore[no-untyped-call]
        return finite(preference_loss + self._qualifier(scores, inputs["status_weights"]), self)


class _GradientWatch(TrainerCallback):
    """In fp16 a step whose gradient overflows is skipped, so a run could end well having learned nothing."""

    def __init__(self, trainer: Trainer) -> None:
        self._trainer, self._in_a_row = trainer, 0

    def on_log(self, args: Any, state: Any, control: Any, **details: Any) -> None:
        if "grad_norm" in details["logs"]:
            self._in_a_row = 0 if math.isfinite(details["logs"]["grad_norm"]) else self._in_a_row + 1
        if self._in_a_row >= _MOST_SKIPPED:
            raise NonFiniteError("gradients", self._trainer)


def build_trainer(recipe: Recipe, stage: str, model: Any, config: Any, tokenizer: Any, rows: Sequence[Triple]) -> Any:
    examples = [tokenise(triple, tokenizer, recipe.stage(stage).doubt_weight) for triple in rows]
    trainer: Trainer
    if stage == "dpo":
        trainer = PreferenceTrainer(model, config, examples, recipe, tokenizer)
    else:
        trainer = SummaryTrainer(model, config, examples, recipe)
    trainer.add_callback(_GradientWatch(trainer))
    return trainer


def losses_of(trainer: Trainer) -> list[float]:
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
