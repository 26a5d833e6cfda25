"""Reading and writing files, with errors that name the file and line."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from credence.errors import CredenceError

Model = TypeVar("Model", bound=BaseModel)

STDIN = Path("-")
MAX_FILE_BYTES = 512 * 2**20
_BLANK = re.compile(r"\s*")
_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")


def shipped(relative: str) -> Path:
    """A top-level folder of the project: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return (package / "_shipped" if (package / "_shipped").is_dir() else package.parent) / relative


def display_name(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)


def read_text(path: Path) -> str:
    with sys.stdin.buffer if path == STDIN else path.open("rb") as stream:
        raw = stream.read(MAX_FILE_BYTES + 1)
    if len(raw) > MAX_FILE_BYTES:
        raise CredenceError(f"{display_name(path)}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    try:
        return raw.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise CredenceError(f"{display_name(path)}, line {line}: not UTF-8 text; save the file as UTF-8") from error


def json_records(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each record of JSON Lines or of one JSON array, with its place ("file, line 3")."""
    decoder = json.JSONDecoder()
    position = len(text) - len(text.lstrip())
    line, counted = 1, 0
    try:
        gap, end = _BLANK, len(text)
        if text.startswith("[", position):
            json.loads(text)  # Reject a malformed array before walking through its items.
            gap, end, position = _BETWEEN_ITEMS, text.rindex("]"), position + 1
        while (skipped := gap.match(text, position)) and (position := skipped.end()) < end:
            line, counted = line + text.count("\n", counted, position), position
            record, position = decoder.raw_decode(text, position)
            yield f"{name}, line {line}", record
    except json.JSONDecodeError as error:
        # A record left open is only noticed on a later line, so name the line where it starts.
        start = error.lineno if text.lstrip().startswith("[") else line
        raise CredenceError(f"{name}, line {start}: not valid JSON ({error})") from error
    except RecursionError as error:
        raise CredenceError(f"{name}, line {line}: JSON nested too deeply") from error


def parse_yaml(text: str, place: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise CredenceError(f"{place}{line}: not valid YAML ({error.problem})") from error
    except yaml.YAMLError as error:
        raise CredenceError(f"{place}: not valid YAML ({error})") from error
    except RecursionError as error:
        raise CredenceError(f"{place}: YAML nested too deeply") from error


def validate(model: type[Model], record: Any, place: str) -> Model:
    try:
        return model.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise CredenceError(f"{place}: {field + ': ' if field else ''}{cause}") from error


def read_records(path: Path, model: type[Model]) -> list[Model]:
    return [validate(model, record, place) for place, record in json_records(read_text(path), display_name(path))]


def jsonl_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for its `.jsonl` files."""
    return [file for path in paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]


def read_json(path: Path, model: type[Model]) -> Model:
    records = read_records(path, model)
    if len(records) != 1:
        raise CredenceError(f"{path}: expected one JSON object, found {len(records)}")
    return records[0]


def write_text(path: Path, text: str) -> None:
    """Write whole or not at all."""
    path = path.resolve()  # A link stays a link.
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".tmp")
    if path.exists():
        partial.touch(0o600)
    partial.write_text(text, encoding="utf-8", newline="\n")
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)


def write_json(path: Path, record: BaseModel) -> None:
    write_text(path, record.model_dump_json(indent=1) + "\n")


def json_lines(records: Iterable[BaseModel]) -> str:
    return "".join(record.model_dump_json(exclude_none=True) + "\n" for record in records)


def write_records(path: Path, records: Iterable[BaseModel]) -> None:
    write_text(path, json_lines(records))
