"""Paid teachers: Anthropic's batch API, and any OpenAI-compatible endpoint."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from credence.errors import CredenceError
from credence.files import write_json, write_text
from credence.llm.chat import openai_client, require_anthropic_key
from credence.llm.teacher import Reply, Teacher

log = logging.getLogger(__name__)

_MAX_TOKENS = 4096
_MAX_POLL_SECONDS = 60
_PARALLEL_REQUESTS = 4


class AnthropicBatches(Teacher):
    price_factor = 0.5

    def _fetch(self, prompts: dict[str, str], schema: dict[str, Any]) -> None:
        import anthropic

        require_anthropic_key()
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
        tokens = (message.usage.input_tokens, message.usage.output_tokens)
        write_json(self._file(key), Reply(text=text, stop=stop, tokens=tokens))


class OpenAICompatible(Teacher):
    def _fetch(self, prompts: dict[str, str], schema: dict[str, Any]) -> None:
        import openai

        client = openai_client(self.base_url)

        def fetch(key: str) -> None:
            response = client.chat.completions.create(
                model=self.model,
                messages=[{"role": "user", "content": prompts[key]}],
                max_completion_tokens=_MAX_TOKENS,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "schema": schema, "strict": True},
                },
            )
            choice, usage = response.choices[0], response.usage
            stop = "refusal" if choice.message.refusal else choice.finish_reason
            reply = Reply(
                text=choice.message.content or "",
                stop=None if stop == "stop" else stop,
                tokens=(usage.prompt_tokens, usage.completion_tokens) if usage else None,
            )
            write_json(self._file(key), reply)

        pool = ThreadPoolExecutor(_PARALLEL_REQUESTS)
        try:
            list(track(pool.map(fetch, prompts), "Asking", total=len(prompts), console=Console(stderr=True)))
        except openai.OpenAIError as error:
            raise CredenceError(f"{client.base_url}: {error} (replies so far are kept in {self.journal})") from error
        finally:
            pool.shutdown(cancel_futures=True)
