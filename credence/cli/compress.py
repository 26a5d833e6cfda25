"""`credence compress`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from credence.errors import CredenceError

if TYPE_CHECKING:
    from credence.compress.conversation import AnyDialogue


def given_conversations(file: Path | None, jsonl: Path | None, kind: "type[AnyDialogue]") -> "list[AnyDialogue]":
    from credence.compress.conversation import read_dialogue
    from credence.files import STDIN, read_records

    if file and jsonl:
        raise CredenceError("give either FILE or --jsonl FILE, not both")
    if not file and not jsonl and sys.stdin.isatty():
        raise CredenceError("give a FILE, or pipe a conversation in")
    return read_records(jsonl, kind) if jsonl else [read_dialogue(file or STDIN, kind)]


def compress(
    file: Annotated[Path | None, Argument(help="Messages as JSON, or plain text. Default: stdin.")] = None,
    jsonl: Annotated[
        Path | None, Option(help='Read {"id", "messages"} lines (- for stdin); print {"id", "summary"} lines.')
    ] = None,
    adapter: Annotated[Path | None, Option(help="An adapter folder. Default: the shipped one.")] = None,
    no_repair: Annotated[bool, Option("--no-repair", help="The model's own output.")] = False,
) -> None:
    """Summarise a conversation, keeping its doubt."""
    from credence.compress.conversation import Conversation

    conversations = given_conversations(file, jsonl, Conversation)
    if not conversations:
        raise CredenceError(f"{jsonl}: there is nothing to summarise")

    from credence.compress.summariser import Summariser

    summaries = Summariser.load(adapter).summarise(conversations, repair=not no_repair)
    for conversation, summary in zip(conversations, summaries, strict=True):
        print(json.dumps({"id": conversation.id, "summary": summary}) if jsonl else summary)
