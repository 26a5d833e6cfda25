"""A dataset folder: three splits of preference triples, and the annotated conversation behind each prompt."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from credence.compress.format import prompt
from credence.data.corpus import Source
from credence.errors import CredenceError
from credence.files import read_records, write_records

SPLITS = ("train", "validation", "test")
ANNOTATIONS = "annotations.jsonl"


class Triple(BaseModel, frozen=True):
    prompt: str
    chosen: str
    rejected: str
    source: str
    fault: str

    @property
    def chosen_is_longer(self) -> bool:
        return len(self.chosen) > len(self.rejected)


@dataclass(frozen=True)
class Dataset:
    splits: dict[str, list[Triple]]
    annotations: dict[str, Source]
    """By prompt. A source's unvaried conversation comes before its variations."""

    def originals(self, split: str) -> list[Source]:
        """One conversation for each source of the split, as it was written."""
        wanted = {triple.source for triple in self.splits[split]}
        first: dict[str, Source] = {}
        for source in self.annotations.values():
            first.setdefault(str(source.id), source)
        return [source for name, source in first.items() if name in wanted]

    def write(self, folder: Path) -> None:
        for split, triples in self.splits.items():
            write_records(folder / f"{split}.jsonl", triples)
        write_records(folder / ANNOTATIONS, self.annotations.values())


def read_split(folder: Path, split: str) -> list[Triple]:
    path = folder / f"{split}.jsonl"
    if not path.is_file():
        raise CredenceError(f"{path} does not exist; make a dataset with `credence data build --out {folder}`")
    return read_records(path, Triple)


def read_dataset(folder: Path) -> Dataset:
    splits = {split: read_split(folder, split) for split in SPLITS}
    return Dataset(splits, {prompt(source.messages): source for source in read_records(folder / ANNOTATIONS, Source)})


def dataset_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for split in SPLITS:
        digest.update((folder / f"{split}.jsonl").read_bytes())
    return digest.hexdigest()
