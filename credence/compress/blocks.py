"""Vendors' content blocks and tool calls, and the lines of a Claude Code transcript, as plain messages."""

import json
import re
from collections.abc import Iterator
from typing import Any

TOOL_CALL = "[tool call] "

_UNREAD = ("thinking", "redacted_thinking", "reasoning")
_NOT_TEXT = ("image", "image_url", "input_image", "document", "file", "input_file", "input_audio")
_TARGETS = ("file_path", "notebook_path", "path", "command", "query", "url", "description")
_COMMAND = re.compile(r"<command-name>(.*?)</command-name>(?:.*?<command-args>(.*?)</command-args>)?", re.S)
_NOT_TYPED = ("<local-command-", "<task-notification>", "<system-reminder>")


def _call(name: Any, arguments: Any) -> str:
    """What it was aimed at. The files that an agent writes are on disk, and are no part of what was said."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            arguments = {"arguments": arguments}
    fields = arguments if isinstance(arguments, dict) else {}
    target = next((fields[key] for key in _TARGETS if key in fields), json.dumps(fields, ensure_ascii=False))
    return f"{TOOL_CALL}{name}: {' '.join(str(target).split())}"


def _block_text(block: Any) -> str:
    kind = block.get("type") if isinstance(block, dict) else None
    if isinstance(block, str):
        return block
    if isinstance(block, dict) and isinstance(said := block.get("text", block.get("refusal")), str):
        return said
    if kind in ("tool_use", "server_tool_use", "mcp_tool_use"):
        return _call(block.get("name"), block.get("input"))
    if isinstance(kind, str) and kind.endswith("tool_result"):
        result = block.get("content")
        return text_of(result) if kind == "tool_result" else json.dumps(result, ensure_ascii=False)
    if kind in _UNREAD or kind in _NOT_TEXT:
        return "" if kind in _UNREAD else f"[{kind}]"
    raise ValueError(f"a content block of the type “{kind}” cannot be read")


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_block_text, content)))
    return content or "" if isinstance(content, str | None) else json.dumps(content, ensure_ascii=False)


def _is_result(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") == "tool_result"


def flattened_messages(message: Any) -> Iterator[Any]:
    """A tool's result is not the user's word, though Anthropic's API puts it in the user's turn."""
    kind = message.get("type") if isinstance(message, dict) and "role" not in message else None
    if kind in ("function_call", "function_call_output", "reasoning"):
        # Items of OpenAI's Responses API.
        called = {"role": "assistant", "content": _call(message.get("name"), message.get("arguments"))}
        answered = {"role": "tool", "content": text_of(message.get("output"))}
        yield from {"function_call": [called], "function_call_output": [answered]}.get(kind, [])
        return
    calls = message.get("tool_calls") if isinstance(message, dict) else None
    if calls and not isinstance(calls, list):
        raise ValueError("tool_calls must be a list of calls")
    if not isinstance(message, dict) or not (calls or isinstance(message.get("content"), list)):
        yield message
        return
    if not all(isinstance(call, dict) and isinstance(call.get("function", {}), dict) for call in calls or []):
        raise ValueError("tool_calls must be a list of calls")
    content = message.get("content") or []
    blocks = content if isinstance(content, list) else [content]
    yield from ({"role": "tool", "content": text_of([block])} for block in blocks if _is_result(block))
    functions = [call.get("function", call) for call in calls or []]
    said = [text_of([block for block in blocks if not _is_result(block)])]
    said += [_call(function.get("name"), function.get("arguments", function.get("args"))) for function in functions]
    if any(said) or not blocks:
        yield {"role": message.get("role"), "content": "\n".join(filter(None, said))}


def is_transcript(records: list[Any]) -> bool:
    return any(isinstance(one, dict) and "type" in one and ("message" in one or "sessionId" in one) for one in records)


def transcript_message(line: Any) -> dict[str, Any] | None:
    """Nothing for bookkeeping, for a subagent's lines, and for what the client wrote in the user's name."""
    if not isinstance(line, dict) or str(line.get("type")).lower() not in ("user", "assistant"):
        return None
    if line.get("isMeta") or line.get("isSidechain") or line.get("promptSource") == "system":
        return None
    if not isinstance(message := line.get("message"), dict):
        return None
    if isinstance(content := message.get("content"), str):
        if content.lstrip().startswith(_NOT_TYPED):
            return None
        if content.lstrip().startswith("<command-") and (command := _COMMAND.search(content)):
            if not (command[2] or "").strip():
                return None
            content = f"{command[1]} {command[2]}"
    return {"role": line["type"].lower(), "content": content}
