"""From a hook's input to its output. It never exits with 2, which means a block, and never fails mutely."""

from __future__ import annotations

import json
import os
import sys

from credence.agents.replies import Answer, client_of, reply
from credence.agents.tools import SCHEDULERS, ForbiddenError, changes_of, text_field
from credence.errors import CredenceError
from credence.guard.changes import Workspace
from credence.store.database import Error, explained
from credence.store.location import configured_scope, store_path
from credence.store.registry import Registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    Payload = dict[str, Any]

_SAME_EVENT = {
    "BeforeAgent": "UserPromptSubmit",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "preToolUse": "PreToolUse",
    "sessionStart": "SessionStart",
}
_MAX_INPUT_BYTES = 128 * 2**20
_USAGE = "A Credence hook: it reads a coding agent's JSON on stdin. To set it up, run: credence install"


def _gate(payload: Payload, cwd: str) -> Answer:
    tool, given, store = text_field(payload, "tool_name"), payload.get("tool_input"), store_path(cwd)
    if tool in SCHEDULERS:
        from credence.guard.prompts import note_scheduled

        note_scheduled(text_field(given, "prompt"), cwd)
        return Answer()
    try:
        changes = changes_of(tool, given, Workspace(cwd), store)
    except ForbiddenError as deed:
        from credence.guard.messages import marked

        return Answer(deny=marked(f"Blocked: this would {deed}. Only the person may do that; ask them to."))
    if not changes or not os.path.exists(store):
        return Answer()
    from credence.guard.gate import blocked, record

    try:
        with Registry(store, configured_scope()) as registry:
            if not (findings := blocked(changes, registry)):
                return Answer()
            from credence.guard.messages import refusal

            answer = Answer(deny=refusal(findings, registry))
            try:
                record(findings, tool, registry)
            except Error as error:
                answer.notice = f"Credence blocked a call, and could not log that: {explained(error, store)}"
            return answer
    except Exception as error:
        return Answer(ask=_failure("check this call", error))


def _observe(prompt: str, cwd: str, question: str = "") -> Answer:
    from credence.guard.prompts import observe_prompt

    context, notice = observe_prompt(prompt, cwd, question)
    return Answer(context=context, notice=notice)


def _answers(payload: Payload, cwd: str) -> Answer:
    """What the person answers to the agent's question comes by no prompt."""
    given = payload["tool_response"].get("answers", {}) if payload.get("tool_name") == "AskUserQuestion" else {}
    each = [_observe(str(answer), cwd, question) for question, answer in given.items()]
    return Answer(
        context="\n".join(one.context for one in each).strip(), notice="\n".join(one.notice for one in each).strip()
    )


def _answer(event: str, payload: Payload) -> Answer:
    cwd = str(payload.get("cwd") or (payload.get("workspace_roots") or ["."])[0])
    if event == "PreToolUse":
        return _gate(payload, cwd)
    if event == "UserPromptSubmit":
        if payload.get("source", "user") not in ("user", "sdk"):
            return Answer()
        return _observe(text_field(payload, "prompt"), cwd)
    if event == "PostToolUse":
        return _answers(payload, cwd)
    if event in ("SessionStart", "SubagentStart", "PreCompact"):
        from credence.guard.messages import briefing

        with Registry.of_project(cwd) as registry:
            return Answer(context=briefing(registry, for_summary=event == "PreCompact"))
    return Answer(notice=f"Credence has nothing to do on the event “{event}”. To set up its hooks: credence install")


def _failure(task: str, error: Exception) -> str:
    cause = str(error) if isinstance(error, CredenceError) else f"{error!r}. For more, run: credence doctor"
    return f"[credence] Could not {task}: {cause}"


def _failed(error: Exception, client: str = "claude", event: str = "", named: str = "") -> tuple[str, str]:
    problem = _failure("check this call" if event == "PreToolUse" else "do its work", error)
    return reply(Answer(notice=problem, context=problem if event else ""), client, event, named), problem


def answer_to(payload: Payload) -> tuple[str, str]:
    """What goes to stdout, and what went wrong, if anything did."""
    named = str(payload.get("hook_event_name") or ("UserPromptSubmit" if "prompt" in payload else "PreToolUse"))
    client, event = client_of(payload), _SAME_EVENT.get(named, named)
    try:
        return reply(_answer(event, payload), client, event, named), ""
    except Exception as error:
        return _failed(error, client, event, named)


def respond(raw: bytes | str) -> tuple[str, str]:
    if len(raw) > _MAX_INPUT_BYTES:
        return _failed(CredenceError(f"the hook's input is larger than the limit of {_MAX_INPUT_BYTES // 2**20} MB"))
    try:
        payload = json.loads(raw)
    except (ValueError, RecursionError) as error:
        return _failed(CredenceError(f"the hook's input is {f'not JSON ({error})' if raw.strip() else 'empty'}"))
    return answer_to(payload) if isinstance(payload, dict) else _failed(CredenceError("the hook's input is no object"))


def main() -> NoReturn:
    if {"-h", "--help"} & {*sys.argv} or sys.stdin is None or sys.stdin.isatty():
        output, problem = _USAGE, ""
    else:
        output, problem = respond(sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1))
        if sys.argv[1:]:
            ignored = f"[credence] Ignored the unknown arguments: {' '.join(sys.argv[1:])}"
            problem, output = f"{problem}\n{ignored}".strip(), output or json.dumps({"systemMessage": ignored})
    for stream, text in ((sys.stdout, output), (sys.stderr, problem)):
        if text:
            stream.buffer.write(f"{text}\n".encode(errors="replace"))
            stream.flush()
    os._exit(0)  # Tearing the interpreter down would add a tenth to the gate's time.
