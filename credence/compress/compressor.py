"""Compress, check every claim, and repair: with any summariser underneath."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import wraps
from itertools import groupby
from pathlib import Path
from typing import Any

from credence.compress.budget import within
from credence.compress.conversation import Conversation, Message, as_messages
from credence.compress.extractive import extract
from credence.compress.facts import Reading, Said, split
from credence.compress.following import read_all
from credence.compress.format import instruction
from credence.compress.restoring import Fault, restore
from credence.errors import CredenceError
from credence.llm.chat import NAMES, Chat, named_chat
from credence.store.registry import Registry

EXTRACTIVE, ADAPTER = "extractive", "adapter"
# The adapter was trained on short conversations, and misses more in long ones.
_ADAPTER_PIECE = 2_500


@dataclass(frozen=True)
class Compressed:
    summary: str
    repairs: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was left out, other than by summarising."""

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Writer:
    write: Callable[[Sequence[list[Message]]], list[str]]
    piece_characters: int


def chat_writer(chat: Chat) -> Writer:
    return Writer(lambda pieces: chat.answer_all(list(map(instruction, pieces))), chat.piece_characters)


def named_writer(name: str, base_url: str | None = None, adapter: Path | None = None) -> Writer | None:
    """Nothing for the extractive summariser, which needs no model."""
    if name == EXTRACTIVE:
        return None
    if name.startswith(f"{ADAPTER}:"):
        return adapter_writer(Path(name.partition(":")[2]))
    if name != ADAPTER:
        if ":" not in name:
            raise CredenceError(f"“{name}” is not a summariser: write {EXTRACTIVE}, {ADAPTER}, {NAMES}")
        return chat_writer(named_chat(name, base_url))
    return adapter_writer(adapter)


def adapter_writer(adapter: Path | None = None) -> Writer:
    from credence.compress.summariser import Summariser

    summariser = Summariser.load(adapter)

    def write(pieces: Sequence[list[Message]]) -> list[str]:
        return summariser.summarise([Conversation(id=f"piece {n}", messages=one) for n, one in enumerate(pieces, 1)])

    return Writer(write, _ADAPTER_PIECE)


def _pieces(reading: Reading, most: int) -> Iterator[list[Said]]:
    piece: list[Said] = []
    for said in reading.said:
        if piece and said.start + len(said.text) - piece[0].start > most:
            yield piece
            piece = []
        piece.append(said)
    if piece:
        yield piece


def _as_turns(piece: list[Said], reading: Reading) -> list[Message]:
    return [
        Message(role=reading.messages[number].role, content=" ".join(said.text for said in sentences))
        for number, sentences in groupby(piece, lambda said: said.message)
    ]


def _source(messages: Sequence[Message]) -> str:
    return "\n".join(message.content for message in messages)


def drafts(conversations: Sequence[Sequence[Message]], writer: Writer) -> list[str]:
    """Pieces are summarised apart. Repair takes statuses from the whole, so a doubt meets a later confirmation."""
    owners, pieces = list[int](), list[list[Message]]()
    for number, messages in enumerate(conversations):
        own = [list(messages)] if _source(messages).strip() else []
        if len(_source(messages)) > writer.piece_characters:
            reading = split(messages)
            own = [_as_turns(piece, reading) for piece in _pieces(reading, writer.piece_characters)]
        owners += [number] * len(own)
        pieces += own
    written = defaultdict(list)
    for number, summary in zip(owners, writer.write(pieces), strict=True):
        written[number].append(summary.strip())
    return ["\n".join(written[number]) for number in range(len(conversations))]


def compress_all(
    conversations: Sequence[Sequence[Message]],
    writer: Writer | None = None,
    max_tokens: int | None = None,
    registry: Registry | None = None,
) -> list[Compressed]:
    if max_tokens is not None and not (isinstance(max_tokens, int) and max_tokens > 0):
        raise CredenceError("max_tokens must be a whole number, 1 or more")
    readings, results = read_all(conversations, registry), []
    written = drafts(conversations, writer) if writer else map(extract, readings)
    for reading, messages, draft in zip(readings, conversations, written, strict=True):
        # The extractive summary is made from the facts, so checking it against them would find nothing.
        summary, repairs = restore(draft, _source(messages), reading) if writer else (draft, [])
        summary, notes = within(summary, max_tokens) if max_tokens else (summary, [])
        if reading.unread:
            notes.append(f"In {reading.unread} messages, code, logs or long tool results were not searched for claims.")
        results.append(Compressed(summary, repairs, notes))
    return results


def summarise(
    conversation: Any, *, using: str = EXTRACTIVE, base_url: str | None = None, max_tokens: int | None = None
) -> Compressed:
    """`conversation` is text, or a list of messages in Anthropic's or OpenAI's form."""
    return compress_all([as_messages(conversation)], named_writer(using, base_url), max_tokens)[0]


def reading_of(messages: Sequence[Message], registry: Registry | None = None) -> Reading:
    return read_all([messages], registry)[0]


def check(conversation: Any, summary: str, registry: Registry | None = None) -> Compressed:
    """What a summary made elsewhere has lost or added (`repairs`), and the summary with that mended."""
    messages = as_messages(conversation)
    return Compressed(*restore(summary, _source(messages), reading_of(messages, registry)))


def wrap(function: Callable[..., Any]) -> Callable[..., Any]:
    """Your own summariser, with its summaries repaired. The conversation is its first argument of text or messages."""

    def source(args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Message]:
        return as_messages(next((one for one in (*args, *kwargs.values()) if isinstance(one, str | list | dict)), None))

    def repaired(messages: list[Message], summary: Any) -> str:
        if not isinstance(summary, str):
            raise CredenceError(f"a summariser must return text, not {type(summary).__name__}")
        return check(messages, summary).summary

    def repairing(*args: Any, **kwargs: Any) -> str:
        return repaired(source(args, kwargs), function(*args, **kwargs))

    async def repairing_when_done(*args: Any, **kwargs: Any) -> str:
        return repaired(source(args, kwargs), await function(*args, **kwargs))

    return wraps(function)(repairing_when_done if inspect.iscoroutinefunction(function) else repairing)
