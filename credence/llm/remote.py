"""Paid models. Every reply is saved as it arrives, so that no request is paid for twice."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel
from rich.console import Console
from rich.progress import track

from credence.errors import CredenceError
from credence.files import read_json, write_json, write_text

log = logging.getLogger(__name__)

_MAX_TOKENS = 4096
_MAX_POLL_SECONDS = 60
_PARALLEL_REQUESTS = 4


class Reply(BaseModel):
    text: str
    stop: str | None = None
    """Why the model did not finish normally: a refusal, the token limit."""


@dataclass
class RemoteModel:
    model: str
    base_url: str | None
    journal: Path
    price_factor: ClassVar[float] = 1.0

    def unanswered(self, prompts: Sequence[str]) -> list[str]:
        return [prompt for prompt in dict.fromkeys(prompts) if not self._file(self._key(prompt)).exists()]

    def ask(self, prompts: Sequence[str], schema: dict[str, Any]) -> list[Reply]:
        if pending := self.unanswered(prompts):
            self._fetch({self._key(prompt): prompt for prompt in pending}, schema)
        if missing := self.unanswered(prompts):
            raise CredenceError(
                f"{len(missing)} requests failed or expired; run the command again to repeat only those"
            )
        return [read_json(self._file(self._key(prompt)), Reply) for prompt in prompts]

    def _key(self, prompt: str) -> str:
        return hashlib.sha256(json.dumps([self.model, prompt]).encode()).hexdigest()[:32]

    def _file(self, key: str) -> Path:
        return self.journal / f"{key}.json"

    def _fetch(self, prompts: dict[str, str], schema: dict[str, Any]) -> None:
        raise NotImplementedError


class AnthropicBatches(RemoteModel):
    price_factor = 0.5

    def _fetch(self, prompts: dict[str, str], schema: dict[str, Any]) -> None:
        import anthropic

        if not (os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")):
            raise CredenceError("set ANTHROPIC_API_KEY to use an Anthropic teacher")
        client, open_batch = anthropic.Anthropic(base_url=self.base_url), self.journal / "open-batch.txt"

        def params(prompt: str) -> Any:
            return {
                "model": self.model,
                "max_tokens": _MAX_TOKENS,
                "messages": [{"role": "user", "content": prompt}],
                "output_config": {"format": {"type": "json_schema", "schema": schema}},
            }

        try:
            if open_batch.exists():
                self._collect(client, open_batch)
            pending = [key for key in prompts if not self._file(key).exists()]
            if pending:
                # A batch reports bad parameters only when it ends, hours later.
                self._save(pending[0], client.messages.create(**params(prompts[pending[0]])))
            if pending[1:]:
                requests: Any = [{"custom_id": key, "params": params(prompts[key])} for key in pending[1:]]
                write_text(open_batch, client.messages.batches.create(requests=requests).id)
                self._collect(client, open_batch)
        except anthropic.AnthropicError as error:
            raise CredenceError(f"Anthropic: {error} (replies so far are kept in {self.journal})") from error

    def _collect(self, client: Any, open_batch: Path) -> None:
        batch_id, pause = open_batch.read_text(), 1
        log.info("Waiting for batch %s. It is safe to stop: the same command picks it up again.", batch_id)
        while client.messages.batches.retrieve(batch_id).processing_status != "ended":
            time.sleep(pause)
            pause = min(2 * pause, _MAX_POLL_SECONDS)
        for entry in client.messages.batches.results(batch_id):
            # The id becomes a file name, so take only ids of the kind we send.
            if entry.result.type == "succeeded" and entry.custom_id.isalnum():
                self._save(entry.custom_id, entry.result.message)
        open_batch.unlink()

    def _save(self, key: str, message: Any) -> None:
        text = "".join(block.text for block in message.content if block.type == "text")
        stop = None if message.stop_reason == "end_turn" else str(message.stop_reason)
        write_json(self._file(key), Reply(text=text, stop=stop))


class OpenAICompatible(RemoteModel):
    def _fetch(self, prompts: dict[str, str], schema: dict[str, Any]) -> None:
        import openai

        # Local servers want no key, but the client insists on one.
        client = openai.OpenAI(base_url=self.base_url, api_key=os.environ.get("OPENAI_API_KEY") or "none")

        def fetch(key: str) -> None:
            choice = client.chat.completions.create(
                model=self.model,
                messages=[{"role": "user", "content": prompts[key]}],
                max_completion_tokens=_MAX_TOKENS,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "schema": schema, "strict": True},
                },
            ).choices[0]
            stop = (
                "refusal"
                if choice.message.refusal
                else None
                if choice.finish_reason == "stop"
                else choice.finish_reason
            )
            write_json(self._file(key), Reply(text=choice.message.content or "", stop=stop))

        pool = ThreadPoolExecutor(_PARALLEL_REQUESTS)
        try:
            list(track(pool.map(fetch, prompts), "Asking", total=len(prompts), console=Console(stderr=True)))
        except openai.OpenAIError as error:
            raise CredenceError(f"{client.base_url}: {error} (replies so far are kept in {self.journal})") from error
        finally:
            pool.shutdown(cancel_futures=True)


def remote_model(name: str, base_url: str | None, journal: Path) -> RemoteModel:
    """`name` is `anthropic:MODEL` or `openai:MODEL`."""
    provider, _, model = name.partition(":")
    providers = {"anthropic": AnthropicBatches, "openai": OpenAICompatible}
    if provider not in providers or not model:
        raise CredenceError(f"“{name}” is not a teacher: write anthropic:MODEL or openai:MODEL")
    return providers[provider](model, base_url, journal)
