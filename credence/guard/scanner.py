"""The scanner: unconfirmed and stale values in files."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from credence.errors import CredenceError
from credence.guard.changes import MAX_CHARACTERS
from credence.guard.matching import Finding, Matcher
from credence.store.claim import CORRECTED
from credence.store.location import FOLDER
from credence.store.registry import Recent, Registry

HIGH_RISK, UNVERIFIED, CHECK = "high risk", "unverified", "check"
LONE_CR = re.compile(r"\r(?!\n)")
_LOW_CONFIDENCE = 0.2
_NOT_SOURCE = {".git", FOLDER, ".venv", "venv", "node_modules", "__pycache__"}


@dataclass
class Scan:
    findings: list[Finding] = field(default_factory=list)
    files: int = 0
    skipped: list[str] = field(default_factory=list)
    """Each file that could not be read as text, and why."""


def tier(finding: Finding) -> str:
    claim = finding.claim
    if claim.status == CORRECTED:
        return HIGH_RISK
    if finding.is_marked or claim.is_stale:
        return CHECK
    return HIGH_RISK if claim.confidence < _LOW_CONFIDENCE else UNVERIFIED


def _git(*arguments: str, cwd: Path | None = None) -> bytes:
    done = subprocess.run(["git", *arguments], capture_output=True, cwd=cwd)
    if done.returncode:
        raise CredenceError(f"git {arguments[0]}: {os.fsdecode(done.stderr).strip().splitlines()[0]}")
    return done.stdout


def _names(listing: bytes) -> list[str]:
    return [os.fsdecode(name) for name in listing.split(b"\0") if name]


def _files_under(folder: Path) -> list[Path]:
    """In a repository, what git does not ignore."""
    if any((above / ".git").exists() for above in (folder.resolve(), *folder.resolve().parents)):
        listed = _names(_git("ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=folder))
        if listed:
            return [folder / name for name in sorted(set(listed))]
    found = []
    for above, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _NOT_SOURCE)
        found += [Path(above, name) for name in sorted(names)]
    return found


def on_disk(paths: Iterable[Path]) -> Iterator[tuple[str, bytes | OSError]]:
    for path in paths:
        path.stat()  # A name that was typed must exist.
        for file in filter(Path.is_file, _files_under(path) if path.is_dir() else [path]):
            try:
                with file.open("rb") as stream:
                    yield str(file), stream.read(min(file.stat().st_size, MAX_CHARACTERS) + 1)
            except OSError as error:
                yield str(file), error


def staged() -> Iterator[tuple[str, bytes]]:
    """As they would be committed, whatever the working tree holds."""
    root = Path(os.fsdecode(_git("rev-parse", "--show-toplevel")).strip())
    for name in _names(_git("diff", "--cached", "--name-only", "-z", "--diff-filter=ACMR", "--ignore-submodules")):
        yield os.path.relpath(root / name), _git("show", f":0:{name}")


def scan(files: Iterable[tuple[str, bytes | OSError]], registry: Registry) -> Scan:
    result, matcher = Scan(), Matcher(registry, Recent(-1, set(), {}))
    for path, content in files:
        if isinstance(content, OSError):
            result.skipped.append(f"{path}: {content.strerror}")
        elif len(content) > MAX_CHARACTERS:
            result.skipped.append(f"{path}: larger than the limit of {MAX_CHARACTERS // 10**6} MB")
        elif b"\0" in content:
            result.skipped.append(f"{path}: not UTF-8 text")
        else:
            lines = LONE_CR.sub("\n", content.decode("utf-8-sig", "replace")).split("\n")
            found = matcher.findings(path, lines, list(range(len(lines))))
            result.findings += {(finding.number, finding.claim.number): finding for finding in found}.values()
            result.files += 1
    return result
