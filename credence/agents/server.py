"""The MCP server: the guard's and the compressor's tools, and the gate as a hook that needs no new process."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Annotated, Any, Literal, ParamSpec, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import BaseModel, Field

from credence.agents.case_server import CaseServer
from credence.agents.hook import answer_to
from credence.agents.library import CredenceMemory, CredenceRegistry, Record
from credence.agents.manager import ContextManager, j_score
from credence.agents.tools import ForbiddenError, changes_of
from credence.cases import Credence, build_tools
from credence.compress.compressor import compress_all
from credence.compress.conversation import as_messages
from credence.errors import CredenceError
from credence.guard.changes import Workspace
from credence.guard.gate import blocked
from credence.guard.messages import evidence_lines, refusal
from credence.guard.observer import Observed, understood
from credence.guard.references import claims_touched
from credence.store.registry import AGENT

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_INSTRUCTIONS = (
    "Credence tracks values that nobody has checked. Register your own guesses with credence_register, and ask "
    "credence_gate before writing a value that came from the conversation. Only the person can clear a claim."
)
_CASE_INSTRUCTIONS = (
    "The case ledger records what is believed, on what evidence, and what was decided. Start with get_index and "
    "next_steps. When an answer says held, stop the work and tell the person."
)
_READS = ToolAnnotations(read_only_hint=True)


class Approval(BaseModel):
    checked: bool = Field(description="I have checked this myself")


def _explaining(tool: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """The SDK hides the message of any other error from the caller."""

    @wraps(tool)
    def explained(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            return tool(*args, **kwargs)
        except CredenceError as error:
            raise ToolError(str(error)) from error

    return explained


def credence_register(content: str, session_id: str | None = None) -> Record:
    """Track the values in a statement as unconfirmed."""
    return {"claims": CredenceRegistry().register_all(content, session_id, speaker=AGENT)}


@_explaining
def _ask_the_person(constraint_id: str, verified_value: str = "") -> Elicit[Approval]:
    with CredenceRegistry().opened() as registry:
        claim = registry.get(constraint_id)
        evidence = "".join(f"\n{line}" for line in evidence_lines(claim, registry)[-5:])
    verdict = f"that the true value is {json.dumps(verified_value)}" if verified_value else "this"
    return Elicit(f"Claim {claim.id}: “{claim.quote}”{evidence}\nThe agent asks you to confirm {verdict}.", Approval)


def credence_verify(
    constraint_id: str, approval: Annotated[Approval, Resolve(_ask_the_person)], verified_value: str = ""
) -> Record:
    """Ask the person to confirm a claim, or to correct it to `verified_value`. Without their approval it stays open."""
    if not approval.checked:
        raise CredenceError("the person did not approve, so the claim stays as it was")
    return CredenceRegistry().verify(constraint_id, verified_value)


def credence_constraints(session_id: str | None = None) -> Record:
    """The claims that are unconfirmed, wrong or stale."""
    claims = CredenceRegistry().get_all(session_id)
    return {"claims": [one for one in claims if one["status"] in ("unconfirmed", "corrected") or one["stale"]]}


def credence_gate(tool_name: str, tool_input: dict[str, Any], session_id: str | None = None) -> Record:
    """Would this Write, Edit, NotebookEdit or Bash call put in an unconfirmed value as fact?"""
    with CredenceRegistry().opened(session_id) as registry:
        try:
            findings = blocked(changes_of(tool_name, tool_input, Workspace("."), registry.path), registry)
        except ForbiddenError as deed:
            return {"proceed": False, "reason": f"This would {deed}, which only the person may do."}
        return {"proceed": not findings, "reason": refusal(findings, registry) if findings else ""}


def credence_inspect(text: str, session_id: str | None = None) -> Record:
    """What to do with a text before using it.

    BLOCK: it states an unconfirmed value as fact. VERIFY: it touches an open or stale claim.
    PRESERVE: it has doubt of its own, which must be kept when it is passed on. PROCEED: none of these.
    """
    library, observed = CredenceRegistry(), Observed()
    findings, sentences = library.scan(text, session_id), understood(text, observed)
    with library.opened(session_id) as registry:
        touched = [claim.as_json() for claim in claims_touched(registry, text) if claim.blocks or claim.is_stale]
    doubts = [one.text for one in sentences if one.is_bare_claim or any(said.is_tracked for said in one.mentions)]
    action: Literal["BLOCK", "VERIFY", "PRESERVE", "PROCEED"] = "PRESERVE" if doubts else "PROCEED"
    if findings or touched:
        action = "BLOCK" if any(found["tier"] != "check" for found in findings) else "VERIFY"
    details = {"findings": findings, "claims": touched, "doubts": doubts, "problems": observed.problems}
    return {"action": action, **details, "j_score": j_score(text)}


def credence_scan(output_text: str, session_id: str | None = None, path: str = "reply.md") -> Record:
    """Unconfirmed and stale values in a text. `path` is the name that it would have as a file; no file is read."""
    return {"findings": CredenceRegistry().scan(output_text, session_id, path=path)}


def credence_trajectory(constraint_id: str) -> Record:
    """Everything that has happened to a claim."""
    return {"events": CredenceRegistry().get_trajectory(constraint_id)}


def credence_memory_snapshot(project_id: str, session_id: str | None = None) -> Record:
    """Keep a session's claims under a project's name."""
    return {"claims": CredenceMemory().snapshot(session_id, project_id)}


def credence_memory_recall(project_id: str, new_session_id: str | None = None) -> Record:
    """A project's claims, each with its status. A new session takes them on."""
    return asdict(CredenceMemory().recall(project_id, new_session_id))


def credence_compress(
    conversation: str | list[dict[str, Any]], max_tokens: int | None = None, session_id: str | None = None
) -> Record:
    """Summarise text or messages, keeping each value and whether it is in doubt."""
    with CredenceRegistry().opened(session_id) as registry:
        return asdict(compress_all([as_messages(conversation)], None, max_tokens, registry)[0])


async def credence_hook(tool_name: str, tool_input: str, cwd: str = "") -> str:
    """For the client's PreToolUse hook, not for the agent: use credence_gate."""
    # Async, so that it is spared the hop to a worker thread. Only the gate is served: an agent can call this too.
    try:
        given = json.loads(tool_input)
    except ValueError:
        given = None
    return answer_to({"hook_event_name": "PreToolUse", "tool_name": tool_name, "tool_input": given, "cwd": cwd})[0]


def build_server(
    backend: str | None = None, base_url: str | None = None, ledger: Credence | None = None, *, guard: bool = True
) -> MCPServer:
    instructions = " ".join([_INSTRUCTIONS] * guard + [_CASE_INSTRUCTIONS] * bool(ledger))
    server, managers = (
        CaseServer(build_tools(ledger) if ledger else [], instructions),
        dict[str | None, ContextManager](),
    )
    if not guard:
        return server

    def credence_chat(message: str, session_id: str | None = None) -> Record:
        """One guarded turn with the server's own back end. What is said here clears no claim."""
        if session_id not in managers:
            managers[session_id] = ContextManager(backend, session_id=session_id, base_url=base_url)
        return asdict(managers[session_id].chat(message, speaker=AGENT))

    readers: list[Callable[..., Record]] = [
        credence_constraints,
        credence_gate,
        credence_inspect,
        credence_scan,
        credence_trajectory,
        credence_compress,
    ]
    for tool in readers:
        server.tool(annotations=_READS)(_explaining(tool))
    writers: list[Callable[..., Record]] = [
        credence_register,
        credence_verify,
        credence_chat,
        credence_memory_snapshot,
        credence_memory_recall,
    ]
    for tool in writers:
        server.tool()(_explaining(tool))
    server.tool(structured_output=False)(credence_hook)
    return server
