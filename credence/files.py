"""Reading and writing files, with errors that name the file and line."""

import csv
import io
import json
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError, model_validator

from credence.errors import CredenceError

Model = TypeVar("Model", bound=BaseModel)

STDIN = Path("-")
MAX_FILE_BYTES = 512 * 2**20
ASIDE = ".credence-writing-"
_BLANK = re.compile(r"\s*")
_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")


def shipped(relative: str) -> Path:
    """A top-level folder of the project: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return (package / "_shipped" if (package / "_shipped").is_dir() else package.parent) / relative


def display_name(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)


def read_text(path: Path) -> str:
    too_large = CredenceError(f"{display_name(path)}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    if path != STDIN and path.stat().st_size > MAX_FILE_BYTES:
        raise too_large
    raw = bytearray()
    with sys.stdin.buffer if path == STDIN else path.open("rb") as stream:
        while chunk := stream.read(2**20):
            raw += chunk
            if len(raw) > MAX_FILE_BYTES:
                raise too_large
    try:
        # Files that were joined have a byte-order mark in the middle.
        text = raw.decode().replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise CredenceError(f"{display_name(path)}, line {line}: not UTF-8 text; save the file as UTF-8") from error
    return text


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
    except ValueError as error:
        raise CredenceError(f"{name}, line {line}: a number has too many digits") from error


def parse_yaml(text: str, place: str) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            """PyYAML lets a repeated key silently replace the first."""
            keys = [key for key, _ in node.value if isinstance(key.value, str)]
            if again := next((key for key, count in Counter(key.value for key in keys).items() if count > 1), None):
                raise CredenceError(f"{place}: “{again}” is given twice")
            return super().construct_mapping(node, deep)

    try:
        return yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise CredenceError(f"{place}{line}: not valid YAML ({error.problem})") from error
    except (yaml.YAMLError, ValueError) as error:
        raise CredenceError(f"{place}: not valid YAML ({error})") from error
    except RecursionError as error:
        raise CredenceError(f"{place}: YAML nested too deeply") from error


def lower_keys(record: Any) -> Any:
    return {str(key).lower(): value for key, value in record.items()} if isinstance(record, dict) else record


class Typed(BaseModel):
    """A record that people write, with its keys in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, record: Any) -> Any:
        return lower_keys(record)


def validate(model: type[Model], record: Any, place: str) -> Model:
    try:
        return model.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise CredenceError(f"{place}: {field + ': ' if field else ''}{cause}") from error
    except RecursionError as error:
        raise CredenceError(f"{place}: nested too deeply") from error


def sheet_records(text: str, name: str, needed: set[str]) -> Iterator[tuple[str, Any]]:
    """The rows under the first one that names the needed columns. Without an id, a row's is its line number."""
    for delimiter in ",;\t":
        rows, header = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True), list[str]()
        try:
            for row in ([cell.strip() for cell in cells] for cells in rows):
                place = f"{name}, line {rows.line_num}"
                if not needed <= set(header):
                    header = [cell.lower() for cell in row]
                    if needed <= set(header) and (twice := [one for one in needed if header.count(one) > 1]):
                        raise CredenceError(f"{place}: two columns are named {twice[0]}")
                elif any(row[len(header) :]):
                    raise CredenceError(
                        f"{place}: more cells than columns; put quotes round a cell that has “{delimiter}”"
                    )
                elif any(row):
                    yield (
                        place,
                        {"id": rows.line_num} | {key: cell for key, cell in zip(header, row, strict=False) if cell},
                    )
        except csv.Error as error:
            if needed <= set(header):
                raise CredenceError(f"{name}, line {rows.line_num}: not valid CSV ({error})") from error
        if needed <= set(header):
            return
    raise CredenceError(f"{name}: no row names the columns {' and '.join(sorted(needed))}")


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


def read_records(path: Path, model: type[Model]) -> list[Model]:
    text, name = read_text(path), display_name(path)
    needed = {field for field, spec in model.model_fields.items() if spec.is_required()} - {"id"}
    records = sheet_records(text, name, needed) if is_sheet(path) else json_records(text, name)
    return [validate(model, record, place) for place, record in records]


def jsonl_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for its `.jsonl` files."""
    return [file for path in paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]


def read_json(path: Path, model: type[Model]) -> Model:
    records = read_records(path, model)
    if len(records) != 1:
        raise CredenceError(f"{path}: expected one JSON object, found {len(records)}")
    return records[0]


@contextmanager
def replacing_files_in(folder: Path) -> Iterator[Path]:
    """Write into the folder that this gives. Its files take their places only once all are whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=ASIDE, dir=folder) as aside:
        yield Path(aside)
        for new in sorted(Path(aside).iterdir()):
            if (old := folder / new.name).exists():
                shutil.copymode(old, new)
                with suppress(PermissionError, AttributeError):  # Only root can, and only root needs to.
                    os.chown(new, old.stat().st_uid, old.stat().st_gid)
            new.replace(old)


def write_text(path: Path, text: str) -> None:
    """Write whole or not at all."""
    target = path.resolve()  # A link stays a link.
    if target.exists() and not os.access(target, os.W_OK):
        raise CredenceError(f"{path} is read-only")
    try:
        with replacing_files_in(target.parent) as aside:
            # Only JSON can hold half of an emoji, and this is how JSON writes one.
            (aside / target.name).write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def write_json(path: Path, record: BaseModel) -> None:
    write_text(path, record.model_dump_json(indent=1) + "\n")


def json_lines(records: Iterable[BaseModel]) -> str:
    return "".join(record.model_dump_json(exclude_none=True) + "\n" for record in records)


def write_records(path: Path, records: Iterable[BaseModel]) -> None:
    write_text(path, json_lines(records))
