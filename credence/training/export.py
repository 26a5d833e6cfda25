"""An adapter merged into its base, as one model. Rounding to 4 bits can undo what it learned, so it is scored."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import torch
from pydantic import BaseModel

from credence.data.dataset import read_split
from credence.errors import CredenceError
from credence.files import write_json
from credence.llm.adapter import EXPORT_RECORD
from credence.llm.loading import attach, load_base, load_tokenizer
from credence.training.examples import Example, tokenise, trainable
from credence.training.run import Run
from credence.training.setup import hardware_for
from credence.training.shared_prefix import score_summaries
from credence.training.trainers import collate_summaries

_SCORED = 64


class ExportRecord(BaseModel):
    format: Literal[1] = 1
    adapter: str
    in_4bit: bool
    attached_loss: float
    exported_loss: float
    """Both in nats for each token of the validation summaries."""


@torch.no_grad()
def _loss(model: Any, examples: Sequence[Example]) -> float:
    total = 0.0
    for example in examples:
        batch = {name: rows.to(model.device) for name, rows in collate_summaries([example]).items()}
        scores = score_summaries(model, batch["input_ids"], batch["attention_mask"], batch["labels"], paired=False)
        total -= float(scores.log_probs.sum())
    return total / sum(len(example["chosen_ids"]) for example in examples)


def export(run: Run, name: str, out: Path, margin: float, *, in_4bit: bool) -> ExportRecord:
    if out.exists():
        raise CredenceError(f"{out} exists; choose another --out")
    recipe, adapter = run.record.recipe, run.adapter(name)
    base, dtype = recipe.model_name_or_path, hardware_for(recipe).dtype
    tokenizer = load_tokenizer(base)
    triples = trainable(read_split(run.data, "validation")[:_SCORED], tokenizer, recipe.max_length)[0]
    examples = [tokenise(triple, tokenizer) for triple in triples]
    attached = _loss(attach(load_base(base, dtype, in_4bit=recipe.load_in_4bit), adapter), examples)
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as scratch:
        # Merged at full width first: adding to weights that are already rounded would round twice.
        folder = Path(scratch) / "merged"
        attach(load_base(base, dtype), adapter).merge_and_unload().save_pretrained(folder)
        if in_4bit:
            merged, folder = folder, Path(scratch) / "4bit"
            load_base(str(merged), dtype, in_4bit=True).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        exported = _loss(load_base(str(folder), dtype), examples)
        if not exported - attached <= margin:
            raise CredenceError(
                f"the export's loss is {exported:.3f} a token against the attached adapter's {attached:.3f}, worse by "
                f"more than the margin of {margin:g}; nothing was written. Use the adapter, or export without --4bit"
            )
        record = ExportRecord(adapter=name, in_4bit=in_4bit, attached_loss=attached, exported_loss=exported)
        write_json(folder / EXPORT_RECORD, record)
        shutil.move(folder, out)
    return record
