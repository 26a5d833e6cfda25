"""A model that answers in JSON. Every reply is saved as it arrives, so that no request is paid for twice."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

from credence.errors import CredenceError
from credence.files import read_json

Prices = tuple[float, float]
"""Dollars per million tokens, in and out."""

_CHARACTERS_PER_TOKEN = 4


class Reply(BaseModel):
    text: str
    stop: str | None = None
    """Why the model did not finish normally: a refusal, the token limit."""
    tokens: tuple[int, int] | None = None
    """In and out, if the service says."""


def tally(reasons: Iterable[str]) -> str:
    """Why replies were left out, to end a sentence with."""
    return "".join(f"; {reason}: {count}" for reason, count in Counter(reasons).most_common())


@dataclass
class Teacher:
    model: str
    base_url: str | None
    journal: Path
    price_factor: ClassVar[float] = 1.0

    def unanswered(self, prompts: Sequence[str]) -> list[str]:
        return [prompt for prompt in dict.fromkeys(prompts) if not self._file(self._key(prompt)).exists()]

    def dollars(self, sent: int, written: int, prices: Prices) -> float:
        return self.price_factor * (sent * prices[0] + written * prices[1]) / 1e6

    def estimate(self, reply_tokens: Mapping[str, int], schema: dict[str, Any], prices: Prices) -> str | None:
        """For the prompts that are still to be asked, given each reply's likely length. None if that is free."""
        pending = self.unanswered(list(reply_tokens))
        if not pending or not self.price_factor:
            return None
        sent = sum(len(prompt) + len(json.dumps(schema)) for prompt in pending) // _CHARACTERS_PER_TOKEN
        written = sum(reply_tokens[prompt] for prompt in pending)
        discount = ", halved for a batch" if self.price_factor < 1 else ""
        return (
            f"Estimated cost: ${self.dollars(sent, written, prices):.2f} for {len(pending)} requests, about {sent:,} "
            f"tokens in and {written:,} out, at ${prices[0]:g} and ${prices[1]:g} per million (--price){discount}."
        )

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
