"""A whole turn of a conversation: register, brief, compress, ask, scan."""

import os
from dataclasses import dataclass

from credence.agents.library import CredenceMemory, CredenceRegistry, Record
from credence.claims import stance
from credence.claims.sentences import sentences
from credence.compress.budget import estimated_tokens
from credence.compress.compressor import EXTRACTIVE, compress_all, named_writer
from credence.compress.conversation import Message
from credence.errors import CredenceError
from credence.guard.messages import briefing, listed
from credence.guard.references import claims_touched
from credence.llm.chat import NAMES, Chat, ChatFunction, OwnChat, named_chat
from credence.store.registry import PERSON

BACKEND = "CREDENCE_BACKEND"
_KEPT_TURNS = 4


def j_score(reply: str) -> float:
    """How assured a reply sounds, from 0 to 1: the share of its words that stand in sentences with no hedge."""
    said = [span.of(reply) for span in sentences(reply)]
    assured = sum(len(sentence.split()) for sentence in said if not stance.doubt_of(sentence))
    return round(assured / max(1, len(reply.split())), 3)


@dataclass(frozen=True)
class TurnResult:
    response: str
    findings: list[Record]
    """Where the reply states an unconfirmed, wrong or stale value as fact."""
    j_score: float
    enforcement_active: bool
    compressed: bool
    notes: list[str]

    @property
    def reply(self) -> str:
        return self.response


class ContextManager:
    def __init__(
        self,
        backend: str | ChatFunction | Chat | None = None,
        *,
        registry: CredenceRegistry | None = None,
        session_id: str | None = None,
        base_url: str | None = None,
        system_prompt: str = "",
        project: str | None = None,
        context_tokens: int = 24_000,
        summariser: str = EXTRACTIVE,
    ) -> None:
        """`backend` is a name such as "anthropic:MODEL", or a function from (system, messages) to the reply."""
        if not (backend := backend or os.environ.get(BACKEND)):
            raise CredenceError(f"name a back end, by backend= or {BACKEND}: {NAMES}")
        if isinstance(backend, str):
            backend = named_chat(backend, base_url)
        self._chat = backend if isinstance(backend, Chat) else OwnChat(backend)
        self._writer, self._budget = named_writer(summariser, base_url), context_tokens
        self.registry, self.session_id, self.system_prompt = registry or CredenceRegistry(), session_id, system_prompt
        self.messages: list[dict[str, str]] = []
        """Every turn so far, whole."""
        self._summary, self._summarised = "", 0
        if project:
            CredenceMemory(self.registry).recall(project, session_id)

    def _compress(self, text: str) -> list[str] | None:
        """Notes on what was left out, if it ran. Each summary is made from whole turns, so errors do not pile up."""
        live = [self._summary, text, *(turn["content"] for turn in self.messages[self._summarised :])]
        cut = len(self.messages) - _KEPT_TURNS
        if sum(map(estimated_tokens, live)) <= self._budget or cut <= self._summarised:
            return None
        old = [Message.model_validate(turn) for turn in self.messages[:cut]]
        with self.registry.opened(self.session_id) as registry:
            (done,) = compress_all([old], self._writer, self._budget // 2, registry)
        self._summary, self._summarised = done.summary, cut
        return done.notes

    def chat(self, text: str, *, speaker: str = PERSON) -> TurnResult:
        """If the back end fails, the claims stay registered and the history is as it was: call it again."""
        if not text.strip():
            raise CredenceError("there is nothing to send")
        notes = self.registry.observe(text, self.session_id, speaker=speaker).problems
        left_out = self._compress(text)
        with self.registry.opened(self.session_id) as registry:
            touched = [claim for claim in claims_touched(registry, text) if claim.blocks]
            firm = "The message touches these. Say that they are unconfirmed, and never give them as fact."
            parts = [
                self.system_prompt,
                self._summary and f"The conversation so far:\n{self._summary}",
                briefing(registry),
            ]
            parts += [listed(firm, touched, registry)] if touched else []
        asked = {"role": "user", "content": text}
        reply = self._chat.reply("\n\n".join(filter(None, parts)), [*self.messages[self._summarised :], asked])
        self.messages += [asked, {"role": "assistant", "content": reply}]
        findings = [found for found in self.registry.scan(reply, self.session_id) if not found["marked"]]
        return TurnResult(
            reply, findings, j_score(reply), bool(touched), left_out is not None, notes + (left_out or [])
        )
