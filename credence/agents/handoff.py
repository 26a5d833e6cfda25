"""Work passed from agent to agent: what one doubted is still in doubt in the next one's brief."""

from credence.agents.library import CredenceRegistry
from credence.compress.compressor import reading_of
from credence.compress.conversation import Message
from credence.compress.restoring import restore
from credence.guard.messages import briefing


class HandoffMonitor:
    def __init__(self, registry: CredenceRegistry | None = None, session_id: str | None = None) -> None:
        self.registry, self.session_id = registry or CredenceRegistry(), session_id

    def handoff(self, output: str, brief: str | None = None, *, agent: str = "agent") -> str:
        """The next agent's brief: `brief` (by default `output` itself) with doubt restored, and every open claim.

        An agent's doubts are registered. Its confidence clears nothing, however many hands it has been through.
        """
        self.registry.observe(output, self.session_id, speaker="agent" if agent == "person" else agent)
        with self.registry.opened(self.session_id) as registry:
            reading = reading_of([Message(role="user", content=output)], registry)
            mended, _ = restore(output if brief is None else brief, output, reading, values_too=False)
            return f"{mended}\n\n{briefing(registry)}".strip()
