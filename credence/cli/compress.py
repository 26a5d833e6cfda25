"""`credence compress`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from credence.errors import CredenceError

if TYPE_CHECKING:
    from credence.compress.conversation import AnyDialogue

SUMMARISERS = "extractive, adapter, anthropic:MODEL, openai:MODEL or local:MODEL"


def given_conversations(file: Path | None, jsonl: Path | None, kind: "type[AnyDialogue]") -> "list[AnyDialogue]":
    from credence.compress.conversation import read_dialogue
    from credence.files import STDIN, read_records

    if file and jsonl:
        raise CredenceError("give either FILE or --jsonl FILE, not both")
    if not file and not jsonl and sys.stdin.isatty():
        raise CredenceError("give a FILE, or pipe a conversation in")
    return read_records(jsonl, kind) if jsonl else [read_dialogue(file or STDIN, kind)]


def compress(
    file: Annotated[
        Path | None, Argument(help="Messages as JSON, a transcript, or plain text. Default: stdin.")
    ] = None,
    jsonl: Annotated[
        Path | None, Option(help='Read {"id", "messages"} lines (- for stdin); print {"id", "summary"} lines.')
    ] = None,
    using: Annotated[str | None, Option("--with", help=f"{SUMMARISERS}. Default: extractive.")] = None,
    base_url: Annotated[str | None, Option(help="The endpoint of an Anthropic or OpenAI-compatible model.")] = None,
    adapter: Annotated[
        Path | None, Option(help="An adapter or export folder, or OWNER/NAME[@REVISION] on the Hub.")
    ] = None,
    max_tokens: Annotated[int | None, Option(min=1, help="A budget. Open doubts are the last to go.")] = None,
    report: Annotated[bool, Option("--report", help="Show what was repaired.")] = False,
    no_repair: Annotated[bool, Option("--no-repair", help="The adapter's own output.")] = False,
) -> None:
    """Summarise a conversation, check every claim in the summary, and repair what was lost."""
    from credence.compress.compressor import ADAPTER, EXTRACTIVE, Compressed, compress_all, named_writer
    from credence.compress.conversation import Conversation
    from credence.store.registry import Registry

    if (adapter or no_repair) and using not in (None, ADAPTER):
        raise CredenceError("--adapter and --no-repair go with the adapter, not with another summariser")
    if no_repair and (max_tokens or report):
        raise CredenceError("--no-repair takes neither --max-tokens nor --report")
    conversations = given_conversations(file, jsonl, Conversation)
    if not conversations:
        raise CredenceError(f"{jsonl}: there is nothing to summarise")
    if no_repair:
        from credence.compress.summariser import Summariser

        results = list(map(Compressed, Summariser.load(adapter).summarise(conversations, repair=False)))
    else:
        if not using and not adapter:
            print("Using the extractive summariser, which quotes and needs no language model.", file=sys.stderr)
        writer = named_writer(using or (ADAPTER if adapter else EXTRACTIVE), base_url, adapter)
        with Registry.of_project() as registry:
            results = compress_all([one.messages for one in conversations], writer, max_tokens, registry)
    for conversation, result in zip(conversations, results, strict=True):
        repairs = list(map(vars, result.repairs))
        row = {"id": conversation.id, "summary": result.summary, **({"repairs": repairs} if report else {})}
        print(json.dumps(row) if jsonl else result.summary)
        shown = [f"repaired: {fault}" for fault in result.repairs] or ["nothing needed repair"]
        for line in result.notes + shown * (report and not jsonl):
            print(f"{conversation.id}: {line}", file=sys.stderr)


def check(
    source: Annotated[Path, Argument(help="The conversation, in any form that `compress` reads.")],
    summary: Annotated[Path, Argument(help="Its summary, as text; - for stdin.")],
    as_json: Annotated[bool, Option("--json", help="Print the faults and the repaired summary as JSON.")] = False,
) -> None:
    """Check a summary made elsewhere. Exits with 1 if it lost a doubt or a value, or says what the source does not."""
    from credence.compress import compressor
    from credence.compress.conversation import plain, read_conversation
    from credence.files import read_text
    from credence.store.registry import Registry

    with Registry.of_project() as registry:
        result = compressor.check(read_conversation(source).turns, plain(read_text(summary)), registry)
    if as_json:
        print(json.dumps({"faults": list(map(vars, result.repairs)), "repaired": result.summary}, indent=1))
    else:
        print("\n".join(map(str, result.repairs)) or "Nothing was lost or added.")
    raise Exit(bool(result.repairs))


def audit(
    transcript: Annotated[Path, Argument(help="A Claude Code transcript, from ~/.claude/projects.")],
    as_json: Annotated[bool, Option("--json")] = False,
) -> None:
    """Which doubts each compaction lost, and which doubted values were then written into files."""
    from dataclasses import asdict

    from credence.agents import audit as auditing
    from credence.cli.guard import show

    result = auditing.audit(transcript)
    if as_json:
        print(json.dumps(asdict(result), indent=1))
        return
    print(f"Claims: {result.claims}. Compactions: {len(result.compactions)}. Writes of them: {len(result.written)}.")
    for number, compaction in enumerate(result.compactions, 1):
        show(f"Compaction {number} ({compaction.place}) lost {len(compaction.lost) or 'no doubt'}")
        for lost in compaction.lost:
            show(f"  {lost['fate']}: “{lost['said']}”")
    for write in result.written:
        when = f"after compaction {write.after_compactions}" if write.after_compactions else "before any compaction"
        show(f"{'Refused' if write.was_refused else 'Written'} {when} ({write.place}): {write.path}: {write.line}")
        show(f"  from: “{write.said}”")
    for problem in result.problems:
        show(problem)
