"""One answer, put as each client expects it. None is ever `allow`, which would skip the user's permission prompt."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Answer:
    def __init__(self, *, deny: str = "", ask: str = "", context: str = "", notice: str = "") -> None:
        self.deny, self.ask = deny, ask
        self.context, self.notice = context, notice
        """For the agent, and for the person."""


def client_of(payload: dict[str, Any]) -> str:
    event = str(payload.get("hook_event_name", ""))
    if "cursor_version" in payload or event[:1].islower():
        return "cursor"
    if event.startswith("Before") or "timestamp" in payload:
        return "gemini"
    return "codex" if "turn_id" in payload else "claude"


def _for_cursor(answer: Answer, event: str) -> dict[str, Any]:
    if answer.deny:
        return {"permission": "deny", "user_message": answer.deny, "agent_message": answer.deny}
    if event == "SessionStart":
        return {"additional_context": answer.context}
    return {"continue": event == "UserPromptSubmit" or None, "user_message": answer.notice}


def reply(answer: Answer, client: str, event: str, clients_event: str) -> str:
    if answer.ask and client != "claude":
        # The others let a call through on `ask`.
        answer = Answer(deny=answer.ask)
    if event == "PreCompact":
        return answer.context
    fields: dict[str, Any] = {"systemMessage": answer.notice}
    if client == "cursor":
        fields = _for_cursor(answer, event)
    elif answer.deny and client == "gemini":
        fields |= {"decision": "deny", "reason": answer.deny}
    elif reason := answer.deny or answer.ask:
        decision = {"permissionDecision": "deny" if answer.deny else "ask", "permissionDecisionReason": reason}
        fields["hookSpecificOutput"] = {"hookEventName": clients_event, **decision}
    elif answer.context:
        fields["hookSpecificOutput"] = {"hookEventName": clients_event, "additionalContext": answer.context}
    fields = {name: value for name, value in fields.items() if value}
    return json.dumps(fields) if fields else ""
