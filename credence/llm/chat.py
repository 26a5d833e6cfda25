"""One small interface over models that answer in free text. The vendors' own clients retry and time out."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from credence.errors import CredenceError

Turns = Sequence[dict[str, str]]
ChatFunction = Callable[[str, list[dict[str, str]]], str]

NAMES = "anthropic:MODEL, openai:MODEL or local:MODEL"
_MAX_TOKENS, _RETRIES, _PARALLEL_REQUESTS = 4096, 4, 4


class Chat:
    piece_characters = 24_000
    """How much of a conversation it is asked to summarise at once."""

    def reply(self, system: str, turns: Turns) -> str:
        raise NotImplementedError

    def answer_all(self, requests: Sequence[str]) -> list[str]:
        with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
            return list(pool.map(lambda request: self.reply("", [{"role": "user", "content": request}]), requests))


class OwnChat(Chat):
    def __init__(self, function: ChatFunction) -> None:
        self._function = function

    def reply(self, system: str, turns: Turns) -> str:
        if not isinstance(said := self._function(system, [dict(turn) for turn in turns]), str):
            raise CredenceError(f"the back end must return text, not {type(said).__name__}")
        return said


def require_anthropic_key() -> None:
    if not (os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
        raise CredenceError("set ANTHROPIC_API_KEY to use an Anthropic model")


def openai_client(base_url: str | None) -> Any:
    import openai

    # Local servers want no key, but the client insists on one.
    return openai.OpenAI(base_url=base_url, api_key=os.environ.get("OPENAI_API_KEY") or "none", max_retries=_RETRIES)


class AnthropicChat(Chat):
    def __init__(self, model: str, base_url: str | None) -> None:
        import anthropic

        require_anthropic_key()
        self._model, self._client = model, anthropic.Anthropic(base_url=base_url, max_retries=_RETRIES)

    def reply(self, system: str, turns: Turns) -> str:
        import anthropic

        request: dict[str, Any] = {"messages": list(turns), **({"system": system} if system else {})}
        try:
            message = self._client.messages.create(model=self._model, max_tokens=_MAX_TOKENS, **request)
        except anthropic.AnthropicError as error:
            raise CredenceError(f"Anthropic: {error}") from error
        if message.stop_reason != "end_turn":
            raise CredenceError(f"Anthropic: the reply was not finished ({message.stop_reason})")
        return "".join(block.text for block in message.content if block.type == "text")


class OpenAIChat(Chat):
    def __init__(self, model: str, base_url: str | None) -> None:
        self._model, self._client = model, openai_client(base_url)

    def reply(self, system: str, turns: Turns) -> str:
        import openai

        messages = [*[{"role": "system", "content": system}] * bool(system), *turns]
        try:
            choice = self._client.chat.completions.create(model=self._model, messages=messages).choices[0]
        except openai.OpenAIError as error:
            raise CredenceError(f"{self._client.base_url}: {error}") from error
        if choice.message.refusal or choice.finish_reason != "stop":
            why = "refusal" if choice.message.refusal else choice.finish_reason
            raise CredenceError(f"{self._client.base_url}: the reply was not finished ({why})")
        return str(choice.message.content or "")


def named_chat(name: str, base_url: str | None = None) -> Chat:
    provider, _, model = name.partition(":")
    if model and provider == "local":
        from credence.llm.local_chat import LocalChat

        return LocalChat(model)
    if model and provider in ("anthropic", "openai"):
        return (AnthropicChat if provider == "anthropic" else OpenAIChat)(model, base_url)
    raise CredenceError(f"“{name}” is not a back end: write {NAMES}")
