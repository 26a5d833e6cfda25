"""A whole run: data, SFT, then DPO. Calling it again carries on from the last whole checkpoint."""

import logging
import shutil
import time
from pathlib import Path
from typing import Any

from transformers import PrinterCallback

from credence.compress.summariser import Summariser
from credence.data.build import build_dataset, with_own_mistakes
from credence.data.card import write_dataset
from credence.data.corpus import corpus_files, read_sources
from credence.data.dataset import ANNOTATIONS, SPLITS, Triple, dataset_hash, read_dataset, read_split
from credence.errors import CredenceError
from credence.files import read_records, write_records
from credence.llm.hardware import detect_hardware
from credence.llm.local import load_tokenizer
from credence.training.checkpoints import StageProgress, last_whole_checkpoint, save_adapter
from credence.training.examples import tokenise, trainable
from credence.training.recipe import Recipe
from credence.training.run import Run, StageRecord, claim_run
from credence.training.setup import trainable_model, trainer_config
from credence.training.trainers import NonFiniteError, PreferenceTrainer, SummaryTrainer

log = logging.getLogger(__name__)


def train(recipe: Recipe, folder: Path, data: Path | None = None, *, overwrite: bool = False) -> Run:
    """Without `data`, the dataset is built from the shipped corpus."""
    hardware = detect_hardware()
    # What can be refused is refused before anything is written or removed.
    configs = {
        stage: trainer_config(recipe, stage, folder / "checkpoints" / stage, hardware) for stage in ("sft", "dpo")
    }
    tokenizer = load_tokenizer(recipe.model_name_or_path)
    if data:
        for split in SPLITS:
            read_split(data, split)
        if recipe.dpo.on_policy and not (data / ANNOTATIONS).is_file():
            raise CredenceError(f"dpo.on_policy needs {data / ANNOTATIONS}, which `credence data build` writes")

    with claim_run(folder, recipe, hardware.description, overwrite=overwrite, keep=data) as run:
        _place_data(run, data)
        if run.record.status == "finished":
            log.info("%s is already trained, and is left as it is. --overwrite trains it again.", folder)
            return run
        log.info("Training %s on %s.", recipe.model_name_or_path, hardware.description)
        triples, run.record.dropped = trainable(read_split(run.data, "train"), tokenizer, recipe.max_length)
        try:
            if "sft" not in run.record.stages:
                _train_stage(run, "sft", configs["sft"], tokenizer, triples[: recipe.sft.max_examples])
            _train_stage(run, "dpo", configs["dpo"], tokenizer, _dpo_pairs(run, triples, tokenizer))
        except NonFiniteError as error:
            run.record.status, run.record.failure = "failed", str(error)
            run.save()
            raise
        run.record.status = "finished"
        run.save()
        shutil.rmtree(folder / "checkpoints")
        return run


def _place_data(run: Run, data: Path | None) -> None:
    """A run keeps its own copy of the data, so that it can be moved, resumed and evaluated anywhere."""
    record = run.record
    if record.data_sha256 is None:
        if data is None:
            sources, _ = read_sources(corpus_files())
            write_dataset(build_dataset(sources, record.recipe.dataset_size, record.recipe.seed), run.data)
        elif data.resolve() != run.data.resolve():
            run.data.mkdir(exist_ok=True)
            for name in (*(f"{split}.jsonl" for split in SPLITS), ANNOTATIONS):
                if (data / name).exists():
                    shutil.copyfile(data / name, run.data / name)
        record.data_sha256 = dataset_hash(run.data)
        run.save()
    elif any(dataset_hash(folder) != record.data_sha256 for folder in (run.data, data) if folder):
        raise CredenceError(f"{run.folder} was started on other data; choose another --out, or --overwrite it")


def _dpo_pairs(run: Run, triples: list[Triple], tokenizer: Any) -> list[Triple]:
    """The last triples, where SFT takes the first: a model makes few mistakes on what it was just taught."""
    recipe = run.record.recipe
    pairs = triples[-(recipe.dpo.max_examples or len(triples)) :]
    if not recipe.dpo.on_policy:
        return pairs
    saved = run.folder / "dpo-pairs.jsonl"
    if not saved.exists():
        attempt = Summariser.load(run.adapter("sft")).completions
        write_records(saved, with_own_mistakes(pairs, read_dataset(run.data).annotations, attempt, recipe.seed))
    return trainable(read_records(saved, Triple), tokenizer, recipe.max_length)[0]


def _train_stage(run: Run, stage: str, config: Any, tokenizer: Any, triples: list[Triple]) -> None:
    started, recipe, is_dpo = time.monotonic(), run.record.recipe, stage == "dpo"
    checkpoint = last_whole_checkpoint(Path(config.output_dir))
    if checkpoint:
        log.info("Resuming %s from %s.", stage.upper(), checkpoint.name)
    model = trainable_model(recipe, detect_hardware(), run.adapter("sft") if is_dpo else None)
    doubt_weight = (recipe.dpo if is_dpo else recipe.sft).doubt_weight
    examples = [tokenise(triple, tokenizer, doubt_weight) for triple in triples]
    trainer_class = PreferenceTrainer if is_dpo else SummaryTrainer
    trainer = trainer_class(model, config, examples, tokenizer, recipe.qualifier_weight)

    def save_epoch(epoch: int) -> None:
        save_adapter(trainer, run.adapter(f"dpo-{epoch}" if is_dpo else "sft"))

    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(StageProgress(stage.upper(), save_epoch))
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    run.record.stages[stage] = StageRecord(examples=len(examples), losses=losses, seconds=time.monotonic() - started)
    run.save()
