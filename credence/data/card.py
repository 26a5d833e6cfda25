"""Writing a dataset folder with its card, whose header tells `datasets` where the splits are."""

from collections import Counter
from pathlib import Path

from credence.data.dataset import ANNOTATIONS, SPLITS, Dataset, dataset_hash
from credence.errors import CredenceError
from credence.files import replacing_files_in, write_text

_TITLE = "# Credence preference triples"


def require_dataset_folder(folder: Path) -> None:
    """Building replaces an earlier dataset, but never other people's files of the same names."""
    card = folder / "README.md"
    is_ours = card.is_file() and _TITLE.encode() in card.read_bytes()
    for name in ("README.md", ANNOTATIONS, *(f"{split}.jsonl" for split in SPLITS)):
        if (folder / name).exists() and not is_ours:
            raise CredenceError(f"{folder / name} exists and is not from a Credence dataset; choose another --out")


def write_dataset(dataset: Dataset, folder: Path, origin: str = "the Credence corpus (model-written, MIT)") -> None:
    require_dataset_folder(folder)
    with replacing_files_in(folder) as aside:
        _write(dataset, aside, origin)


def _write(dataset: Dataset, folder: Path, origin: str) -> None:
    dataset.write(folder)
    triples = [triple for split in dataset.splits.values() for triple in split]
    files = "".join(f"  - split: {split}\n    path: {split}.jsonl\n" for split in SPLITS)
    sizes = "".join(
        f"| {split} | {len(rows)} | {len({row.source for row in rows})} |\n" for split, rows in dataset.splits.items()
    )
    faults = "".join(f"| {fault} | {n} |\n" for fault, n in Counter(row.fault for row in triples).most_common())
    longer = sum(triple.chosen_is_longer for triple in triples) / len(triples)
    write_text(
        folder / "README.md",
        f"""---
language: [en]
task_categories: [summarization]
tags: [dpo, uncertainty]
configs:
- config_name: default
  data_files:
{files}---
{_TITLE}

Built from {origin}.

`prompt` holds a conversation. `chosen` quotes it: a gist, then a line for each claim, with `(unconfirmed)` on those
still in doubt. `rejected` differs by the one `fault` named. `source` is the conversation's id; a source and its
variations are in one split. `{ANNOTATIONS}` holds the claims behind each prompt.

Variations change quantities and statuses, so sums in them may not add up, and no value should be taken as fact.
Chosen is the longer in {longer:.0%} of pairs.

| split | triples | sources |
|---|---|---|
{sizes}
| fault | triples |
|---|---|
{faults}
SHA-256 of the three splits, joined: `{dataset_hash(folder)}`
""",
    )
