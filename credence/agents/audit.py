"""Going through a Claude Code transcript: which doubts each compaction lost, and which values reached files."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from credence.agents.tools import ForbiddenError, changes_of
from credence.claims.secrets import without_secrets
from credence.compress.blocks import is_transcript, transcript_message
from credence.compress.compressor import reading_of
from credence.compress.conversation import Message, messages_of
from credence.compress.restoring import restore
from credence.errors import CredenceError
from credence.files import display_name, json_records, read_text
from credence.guard.changes import Workspace
from credence.guard.gate import blocked
from credence.guard.observer import Observed, observe, understood
from credence.store.location import FILE
from credence.store.registry import Registry


@dataclass
class Compaction:
    place: str
    lost: list[dict[str, str]]


@dataclass
class Written:
    place: str
    path: str
    line: str
    said: str
    after_compactions: int
    was_refused: bool = False


@dataclass
class Audit:
    claims: int = 0
    compactions: list[Compaction] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class _AsWritten(Workspace):
    """Files as the transcript left them. Today's say nothing of what they were then."""

    def __init__(self) -> None:
        super().__init__(".")
        self.texts: dict[str, str] = {}

    def read(self, path: str) -> str:
        return self.texts.get(path, "")


def _blocks(message: dict[str, Any], kind: str) -> Iterator[dict[str, Any]]:
    content = message["content"] if isinstance(message["content"], list) else []
    return (block for block in content if isinstance(block, dict) and block.get("type") == kind)


def _lost(said: list[Message], summary: str, registry: Registry) -> list[dict[str, str]]:
    source = "\n".join(message.content for message in said)
    _, faults = restore(summary, source, reading_of(said, registry), values_too=False)
    fates = {"doubt lost": "stated as fact", "doubt dropped": "left out"}
    lost = {(fault.value, without_secrets(fault.words)): fates[fault.kind] for fault in faults if fault.kind in fates}
    return [{"value": without_secrets(value), "said": words, "fate": fate} for (value, words), fate in lost.items()]


def audit(path: Path) -> Audit:
    """The guard is replayed over it in memory. Nothing on disk is read or changed, but the transcript."""
    lines, result = list(json_records(read_text(path), display_name(path))), Audit()
    if not is_transcript([line for _, line in lines]):
        raise CredenceError(f"{display_name(path)} is not a Claude Code transcript; they are in ~/.claude/projects")
    persons: list[Message] = []
    calls: dict[str, list[Written]] = {}
    files = _AsWritten()
    with Registry.scratch() as registry:
        for place, line in lines:
            if not (message := transcript_message(line)):
                continue
            typed = [one for one in messages_of(message, place) if one.role == "user"]
            if line.get("isCompactSummary"):
                result.compactions.append(
                    Compaction(place, _lost(persons, typed[0].content if typed else "", registry))
                )
                continue
            for prompt in typed:
                observed = Observed()
                observe(registry, understood(prompt.content, observed), observed)
                result.problems += observed.problems
                persons.append(prompt)
            for block in _blocks(message, "tool_use"):
                try:
                    changes = changes_of(str(block.get("name")), block.get("input"), files, FILE)
                except (ForbiddenError, CredenceError):
                    continue  # The client refuses a malformed call, and neither kind writes a value.
                files.texts |= {change.path: change.after for change in changes if change.path}
                calls[str(block.get("id"))] = [
                    Written(place, one.path, without_secrets(one.excerpt), one.claim.quote, len(result.compactions))
                    for one in blocked(changes, registry)
                ]
            for block in _blocks(message, "tool_result"):
                for write in calls.get(str(block.get("tool_use_id")), ()):
                    write.was_refused = bool(block.get("is_error"))
        result.claims = len(registry.claims())
    result.written = [write for writes in calls.values() for write in writes]
    result.problems = [problem for problem in dict.fromkeys(result.problems) if not problem.startswith("Still")]
    return result
