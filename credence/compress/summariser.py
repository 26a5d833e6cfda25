"""Summaries from a local model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from credence.compress.conversation import Conversation
from credence.compress.format import instruction, prompt, readable
from credence.errors import CredenceError
from credence.files import shipped
from credence.llm.local import Generation, LocalModel, base_of, encode

SHIPPED_ADAPTER = "models/summariser"
# No tokenizer averages this many characters a token, so longer text is refused without tokenising it.
_MAX_CHARACTERS_PER_TOKEN = 20


def token_cap(prompt_tokens: int) -> int:
    """Well above the longest summary in the corpus for a prompt of this size."""
    return min(128 + prompt_tokens // 2, 512)


class Summariser:
    def __init__(self, model: LocalModel, *, trained: bool = True) -> None:
        """An untrained model is asked in words, through its chat template if it has one."""
        self._model = model
        self._as_chat = not trained and bool(model.tokenizer.chat_template)

    @classmethod
    def load(cls, adapter: Path | None = None) -> "Summariser":
        """An adapter folder on its base model; by default the shipped one."""
        folder = adapter or shipped(SHIPPED_ADAPTER)
        return cls(LocalModel(base_of(folder), folder))

    def count_tokens(self, text: str) -> int:
        return len(encode(self._model.tokenizer, text))

    def generate(self, conversations: Sequence[Conversation]) -> list[Generation]:
        return [replace(written, text=readable(written.text)) for written in self._complete(conversations)]

    def summarise(self, conversations: Sequence[Conversation]) -> list[str]:
        return [generation.text for generation in self.generate(conversations)]

    def completions(self, conversations: Sequence[Conversation]) -> list[str]:
        """As the model wrote them, cues included."""
        return [written.text for written in self._complete(conversations)]

    def _complete(self, conversations: Sequence[Conversation]) -> list[Generation]:
        prompts = [self._encode(conversation) for conversation in conversations]
        return self._model.generate(prompts, [token_cap(len(ids)) for ids in prompts])

    def _encode(self, conversation: Conversation) -> list[int]:
        context, messages = self._model.context, conversation.messages
        if len(conversation.text) <= _MAX_CHARACTERS_PER_TOKEN * context:
            model = self._model
            ids = (
                model.encode_chat(instruction(messages)) if self._as_chat else encode(model.tokenizer, prompt(messages))
            )
            if len(ids) + token_cap(len(ids)) <= context:
                return ids
        raise CredenceError(
            f"{conversation.id}: too long for this model, which holds {context} tokens, summary included; split it"
        )
