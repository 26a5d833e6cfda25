"""Summaries from a local model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from credence.compress.conversation import Conversation
from credence.compress.format import instruction, listed_cues, prompt, readable
from credence.compress.repair import repaired
from credence.errors import CredenceError
from credence.files import shipped
from credence.hub import locate
from credence.llm.adapter import EXPORT_RECORD, base_of
from credence.llm.local import Generation, LocalModel, encode

log = logging.getLogger(__name__)

SHIPPED_ADAPTER = "models/summariser"
# No tokenizer averages this many characters a token, so longer text is refused without tokenising it.
_MAX_CHARACTERS_PER_TOKEN = 20
# A summary's length follows the number of cues. The cap is well above what the corpus needs; the floor is what it
# takes to pass over every cue.
_SPARE_TOKENS, _CAP_PER_CUE, _FLOOR_PER_CUE = 160, 24, 4


class Summariser:
    def __init__(self, model: LocalModel, *, trained: bool = True) -> None:
        """An untrained model is asked in words, through its chat template if it has one."""
        self._model = model
        self._as_chat = not trained and bool(model.tokenizer.chat_template)

    @classmethod
    def load(cls, adapter: Path | None = None) -> "Summariser":
        """An adapter on its base model, or an export: a folder or a Hub name. By default, the shipped adapter."""
        folder = locate(adapter) if adapter else shipped(SHIPPED_ADAPTER)
        return cls(
            LocalModel(str(folder)) if (folder / EXPORT_RECORD).exists() else LocalModel(base_of(folder), folder)
        )

    def holds(self, conversation: Conversation) -> bool:
        try:
            return bool(self._request(conversation))
        except CredenceError:
            return False

    def count_tokens(self, text: str) -> int:
        return len(encode(self._model.tokenizer, text))

    def generate(self, conversations: Sequence[Conversation]) -> list[Generation]:
        return [replace(written, text=readable(written.text)) for written in self._complete(conversations)]

    def summarise(self, conversations: Sequence[Conversation], *, repair: bool = True) -> list[str]:
        summaries = []
        for conversation, written in zip(conversations, self.generate(conversations), strict=True):
            if not written.stopped:
                log.warning("%s: the summary reached the token cap, and may lack later claims.", conversation.id)
            text = written.text
            summaries.append(repaired(text, conversation.text, is_whole=written.stopped) if repair else text)
        return summaries

    def completions(self, conversations: Sequence[Conversation]) -> list[str]:
        """As the model wrote them, numbering included."""
        return [written.text for written in self._complete(conversations)]

    def _complete(self, conversations: Sequence[Conversation]) -> list[Generation]:
        requests = list(map(self._request, conversations))
        return self._model.generate([ids for ids, _ in requests], [cap for _, cap in requests])

    def _request(self, conversation: Conversation) -> tuple[list[int], int]:
        """The prompt's tokens, and the cap on the summary's."""
        model, messages = self._model, conversation.messages
        if len(conversation.text) <= _MAX_CHARACTERS_PER_TOKEN * model.context:
            ids = (
                model.encode_chat(instruction(messages)) if self._as_chat else encode(model.tokenizer, prompt(messages))
            )
            room, cue_count = model.context - len(ids), len(listed_cues(messages))
            if room >= _SPARE_TOKENS + _FLOOR_PER_CUE * cue_count:
                return ids, min(room, _SPARE_TOKENS + _CAP_PER_CUE * cue_count)
        raise CredenceError(
            f"{conversation.id}: too long for this model, which holds {model.context} tokens with the summary; split it"
        )
