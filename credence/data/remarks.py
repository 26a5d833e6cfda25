"""Remarks: what people type to an assistant, with or without their label."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from credence.claims.labels import TRACKED, Label
from credence.compress.conversation import AnyCase, PlainText, looks_like_json
from credence.errors import CredenceError
from credence.files import Typed, display_name, is_sheet, json_records, jsonl_files, read_records, read_text, validate

log = logging.getLogger(__name__)
Item = TypeVar("Item")


class Text(Typed):
    id: str | int
    text: PlainText


class Remark(Text):
    label: Annotated[Label, AnyCase]
    group: str | int | None = None
    """Shared by near-pairs, which stay in one split."""

    @property
    def tracked(self) -> bool:
        return self.label in TRACKED


def read_texts(path: Path) -> list[Text]:
    """`{"id", "text"}` records, or plain text with one remark on each line."""
    if is_sheet(path):
        return read_records(path, Text)
    content, name = read_text(path), display_name(path)
    if looks_like_json(path, content):
        return [validate(Text, record, place) for place, record in json_records(content, name)]
    return [Text(id=number, text=line.strip()) for number, line in enumerate(content.split("\n"), 1) if line.strip()]


def read_remarks(paths: Sequence[Path]) -> list[Remark]:
    remarks = [remark for file in jsonl_files(paths) for remark in read_records(file, Remark)]
    if paths and not remarks:
        raise CredenceError(f"{paths[0]} holds no remarks")
    return remarks


def wording(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(".!")


def distinct(remarks: Sequence[Remark]) -> list[Remark]:
    """One of each wording, the last given, so that a user's label wins over the corpus's."""
    by_wording = defaultdict(list)
    for remark in remarks:
        by_wording[wording(remark.text)].append(remark)
    if disputed := sum(len({remark.label for remark in same}) > 1 for same in by_wording.values()):
        log.warning("%d remarks appear with more than one label; the last one counts.", disputed)
    return [same[-1] for same in by_wording.values()]


def hold_out(items: Iterable[Item], share: float, key: Callable[[Item], str]) -> tuple[list[Item], list[Item]]:
    """Those to train on and those held out. An item's side depends on its key alone."""
    sides: tuple[list[Item], list[Item]] = ([], [])
    for item in items:
        sides[hashlib.sha256(key(item).encode()).digest()[0] < 256 * share].append(item)
    return sides
