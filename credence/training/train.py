"""A whole run: data, SFT, then DPO. Calling it again carries on from the last whole checkpoint."""

import logging
import math
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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
from credence.llm.loading import load_tokenizer
from credence.training.checkpoints import Deadline, StageProgress, last_whole_checkpoint, save_adapter
from credence.training.examples import trainable
from credence.training.memory import advising
from credence.training.processes import is_first_process, wait_for_all
from credence.training.recipe import STAGES, Recipe
from credence.training.run import Run, StageRecord, claim_run
from credence.training.setup import hardware_for, trainable_model, trainer_config
from credence.training.trainers import NonFiniteError, build_trainer, losses_of

log = logging.getLogger(__name__)


def train(
    recipe: Recipe, folder: Path, data: Path | None = None, *, overwrite: bool = False, hours: float = math.inf
) -> Run:
    """Without `data`, the dataset is built from the shipped corpus. After `hours`, the run is left unfinished."""
    deadline = time.monotonic() + 3600 * hours
    wait_for_all()
    # What can be refused is refused before anything is written or removed.
    configs = {stage: trainer_config(recipe, stage, folder / "checkpoints" / stage) for stage in STAGES}
    tokenizer = load_tokenizer(recipe.model_name_or_path)
    if data:
        for split in SPLITS:
            read_split(data, split)
        if recipe.dpo.on_policy and not (data / ANNOTATIONS).is_file():
            raise CredenceError(f"dpo.on_policy needs {data / ANNOTATIONS}, which `credence data build` writes")

    with _shared_run(recipe, folder, data, overwrite=overwrite) as run, advising(recipe):
        if run.record.status == "finished":
            log.info("%s is already trained, and is left as it is. --overwrite trains it again.", folder)
            return run
        log.info("Training %s on %s.", recipe.model_name_or_path, hardware_for(recipe).description)
        triples, run.record.dropped = trainable(read_split(run.data, "train"), tokenizer, recipe.max_length)
        try:
            for stage in (stage for stage in STAGES if stage not in run.record.stages):
                own = recipe.share_of(stage, triples)
                rows = _with_own_mistakes(run, own, tokenizer) if stage == "dpo" and recipe.dpo.on_policy else own
                _train_stage(run, stage, configs[stage], tokenizer, rows, deadline)
                if stage not in run.record.stages:
                    return run
        except NonFiniteError as error:
            run.record.status, run.record.failure = "failed", str(error)
            _save(run)
            raise
        run.record.status = "finished"
        _save(run)
        if is_first_process():
            shutil.rmtree(folder / "checkpoints")
        return run


@contextmanager
def _shared_run(recipe: Recipe, folder: Path, data: Path | None, *, overwrite: bool) -> Iterator[Run]:
    with ExitStack() as held:
        if is_first_process():
            hardware = hardware_for(recipe).description
            _place_data(held.enter_context(claim_run(folder, recipe, hardware, overwrite=overwrite, keep=data)), data)
        wait_for_all()
        yield Run.open(folder)


def _save(run: Run) -> None:
    if is_first_process():
        run.save()
    wait_for_all()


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


def _with_own_mistakes(run: Run, pairs: list[Triple], tokenizer: Any) -> list[Triple]:
    recipe, saved = run.record.recipe, run.folder / "dpo-pairs.jsonl"
    if is_first_process() and not saved.exists():
        attempt = Summariser.load(run.adapter("sft")).completions
        write_records(saved, with_own_mistakes(pairs, read_dataset(run.data).annotations, attempt, recipe.seed))
    wait_for_all()
    return trainable(read_records(saved, Triple), tokenizer, recipe.max_length)[0]


def _train_stage(run: Run, stage: str, config: Any, tokenizer: Any, triples: list[Triple], deadline: float) -> None:
    """The stage is recorded only if it finishes."""
    started, recipe, is_dpo = time.monotonic(), run.record.recipe, stage == "dpo"
    checkpoint = last_whole_checkpoint(Path(config.output_dir))
    if checkpoint:
        log.info("Resuming %s from %s.", stage.upper(), checkpoint.name)
    model = trainable_model(recipe, run.adapter("sft") if is_dpo else None)
    trainer = build_trainer(recipe, stage, model, config, tokenizer, triples)

    def save_epoch(epoch: int) -> None:
        save_adapter(trainer, run.adapter(f"dpo-{epoch}" if is_dpo else "sft"))

    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(StageProgress(stage.upper(), save_epoch))
    trainer.add_callback(Deadline(trainer, deadline))
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    if trainer.state.global_step >= trainer.state.max_steps:
        seconds = time.monotonic() - started
        run.record.stages[stage] = StageRecord(examples=len(triples), losses=losses_of(trainer), seconds=seconds)
    _save(run)
