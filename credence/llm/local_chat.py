"""A local instruction-tuned model as a back end."""

from collections.abc import Sequence

from credence.errors import CredenceError
from credence.llm.chat import Chat, Turns
from credence.llm.local import LocalModel, encode

_MOST_TOKENS = 160


class LocalChat(Chat):
    """Small models seldom stop by themselves, so a reply is capped."""

    piece_characters = 3_000

    def __init__(self, name: str) -> None:
        self._model = LocalModel(name)

    def reply(self, system: str, turns: Turns) -> str:
        earlier = "".join(f"{turn['role'].title()}: {turn['content']}\n" for turn in turns[:-1])
        return self.answer_all([f"{system}\n\n{earlier}\n{turns[-1]['content']}".strip()])[0]

    def answer_all(self, requests: Sequence[str]) -> list[str]:
        model, has_template = self._model, bool(self._model.tokenizer.chat_template)
        prompts = [model.encode_chat(one) if has_template else encode(model.tokenizer, f"{one}\n") for one in requests]
        if any(len(ids) + _MOST_TOKENS > model.context for ids in prompts):
            raise CredenceError(f"a request is too long for this model, which holds {model.context} tokens")
        return [written.text for written in model.generate(prompts, [_MOST_TOKENS] * len(prompts))]
