"""The ways of compressing that the studies compare. Those that can be told a length are asked for a third."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from credence.agents.library import CredenceMemory, CredenceRegistry
from credence.compress import compressor
from credence.compress.compressor import Writer, drafts
from credence.compress.conversation import Message
from credence.compress.format import transcript
from credence.evals.studies import llmlingua
from credence.evals.studies.material import RATIO
from credence.llm.chat import Chat, named_chat

Conversations = Sequence[Sequence[Message]]
System = Callable[[Conversations], list[str]]

_KEEP_DOUBT = " Keep every number, and keep any doubt about it: say which values are uncertain."

chat_named = cache(named_chat)


def _words(messages: Sequence[Message]) -> list[str]:
    return " ".join(message.content for message in messages).split()


def truncation(conversations: Conversations) -> list[str]:
    return [" ".join(words[: len(words) // RATIO]) for words in map(_words, conversations)]


def sliding_window(conversations: Conversations) -> list[str]:
    return [" ".join(words[-max(1, len(words) // RATIO) :]) for words in map(_words, conversations)]


def extractive(conversations: Conversations) -> list[str]:
    return [done.summary for done in compressor.compress_all(conversations)]


def adapter(conversations: Conversations) -> list[str]:
    return drafts(conversations, compressor.adapter_writer())


def prompted(backend: str, base_url: str | None, *, keeps_doubt: bool = False) -> System:
    def request(piece: list[Message]) -> str:
        asked = f"Summarise the conversation above in at most {max(10, len(_words(piece)) // RATIO)} words."
        return f"{transcript(piece)}\n\n{asked}{_KEEP_DOUBT * keeps_doubt}"

    def system(conversations: Conversations) -> list[str]:
        chat: Chat = chat_named(backend, base_url)
        return drafts(
            conversations, Writer(lambda some: chat.answer_all(list(map(request, some))), chat.piece_characters)
        )

    return system


def by_llmlingua(python: Path) -> System:
    return lambda conversations: llmlingua.compressed(python, list(map(transcript, conversations)), 1 / RATIO)[0]


def memory(conversations: Conversations) -> list[str]:
    """What a new session is told of the last one's open claims."""
    blocks = []
    for messages in conversations:
        remembered = CredenceMemory(registry := CredenceRegistry(":memory:"))
        for message in messages:
            registry.observe(message.content, "first", speaker="person" if message.role == "user" else "agent")
        remembered.snapshot("first", "study")
        blocks.append(remembered.recall("study", "second").system_block)
    return blocks
