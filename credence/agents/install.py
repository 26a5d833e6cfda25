"""Adding our hooks to a client's settings, and taking them out. Everything else in the file stays."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from credence.errors import CredenceError
from credence.files import read_text, write_text

Settings = dict[str, Any]

# What we install, or one of our programs that a person set up by hand.
_OURS = re.compile(
    r"\[credence\] A hook could not start"
    r"|^(?:\S*python\S* -m credence\.(?:hooks|observer)|(?:\S*/)?credence-(?:gate|observer))$"
)
_NOT_STARTED = {"systemMessage": "[credence] A hook could not start, so nothing is guarded. Run: credence install"}
SERVED = "(served)"
_SERVER, _SERVED_TOOL = "credence", "credence_hook"
_COMMIT_MARK = "# credence"
_TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Client:
    project_file: str
    user_file: str
    prompt_event: str
    tool_event: str
    tools: str
    briefing_events: tuple[str, ...]
    timeout: int = _TIMEOUT_SECONDS


CLIENTS = {
    # The local file: our commands name this machine's Python, and it is the one that loads in a subfolder too.
    "claude": Client(
        ".claude/settings.local.json",
        ".claude/settings.json",
        "UserPromptSubmit",
        "PreToolUse",
        "Write|Edit|MultiEdit|NotebookEdit|Bash|Monitor|PowerShell|CronCreate|ScheduleWakeup",
        ("SessionStart", "SubagentStart", "PreCompact"),
    ),
    "codex": Client(
        ".codex/hooks.json",
        ".codex/hooks.json",
        "UserPromptSubmit",
        "PreToolUse",
        "Bash|apply_patch",
        ("SessionStart",),
    ),
    "gemini": Client(
        ".gemini/settings.json",
        ".gemini/settings.json",
        "BeforeAgent",
        "BeforeTool",
        "write_file|replace|run_shell_command",
        ("SessionStart",),
        timeout=1000 * _TIMEOUT_SECONDS,
    ),
    "cursor": Client(
        ".cursor/hooks.json", ".cursor/hooks.json", "beforeSubmitPrompt", "preToolUse", "Write|Shell", ("sessionStart",)
    ),
}


def never_mute(command: str) -> str:
    """A client takes exit status 2 for a block, and passes over a missing program without a word."""
    return f"{command} || echo {shlex.quote(json.dumps(_NOT_STARTED))}"


def own_commands() -> tuple[str, str]:
    """The gate's and the observer's. The gate needs no installed package, so it skips looking for them."""
    start = f"import sys; sys.path.append({json.dumps(str(Path(__file__).parents[2]), ensure_ascii=False)}); "
    gate = [sys.executable, "-I", "-S", "-c", f"{start}from credence.hooks import main; main()"]
    return shlex.join(gate), shlex.join([sys.executable, "-P", "-m", "credence.observer"])


def hooks_for(name: str, gate: str, observer: str) -> dict[str, list[Settings]]:
    client = CLIENTS[name]
    wanted = [(client.prompt_event, observer, ""), (client.tool_event, gate, client.tools)]
    wanted += [(event, gate, "") for event in client.briefing_events]
    wanted += [("PostToolUse", observer, "AskUserQuestion")] * (name == "claude")
    hooks = {}
    for event, command, matcher in wanted:
        hook = {"command": never_mute(command), "timeout": client.timeout}
        entry = hook if name == "cursor" else {"hooks": [{"type": "command", **hook}]}
        hooks[event] = [{**({"matcher": matcher} if matcher else {}), **entry}]
    return hooks


def settings_file(name: str, root: Path, *, for_user: bool) -> Path:
    if name not in CLIENTS:
        raise CredenceError(f"“{name}” is no client: give {', '.join(CLIENTS)} or git")
    if for_user and name == "claude" and (folder := os.environ.get("CLAUDE_CONFIG_DIR")):
        return Path(folder, "settings.json")
    return Path.home() / CLIENTS[name].user_file if for_user else root / CLIENTS[name].project_file


def read_settings(path: Path, section: str = "hooks") -> Settings:
    try:
        settings = json.loads((read_text(path).strip() if path.exists() else "") or "{}")
    except (ValueError, RecursionError) as error:
        raise CredenceError(f"{path} is not valid JSON ({error}); it was left as it is") from error
    hooks = settings.get(section, {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict):
        raise CredenceError(f"{path} must be a JSON object, and its “{section}” one too; it was left as it is")
    return dict(settings)


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and bool(_OURS.search(str(hook.get("command"))) or hook.get("tool") == _SERVED_TOOL)


def _inner(entry: Any) -> list[Any]:
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def our_commands(settings: Settings, event: str) -> list[str]:
    entries = settings.get("hooks", {}).get(event, [])
    return [hook.get("command", SERVED) for entry in entries for hook in _inner(entry) if _is_ours(hook)]


def _without_ours(hooks: Settings) -> Settings:
    kept = {}
    for event, entries in hooks.items():
        if not isinstance(entries, list) or not our_commands({"hooks": hooks}, event):
            kept[event] = entries
            continue
        for entry in entries:
            others = [hook for hook in _inner(entry) if not _is_ours(hook)]
            if others == _inner(entry) or others:
                kept.setdefault(event, []).append(entry if others == _inner(entry) else {**entry, "hooks": others})
    return kept


def _served_gate() -> Settings:
    """If the server is down the call is refused, not waved through."""
    fields = {name: f"${{{name}}}" for name in ("tool_name", "tool_input", "cwd")}
    hook = {"type": "mcp_tool", "server": _SERVER, "tool": _SERVED_TOOL, "input": fields, "onFailure": "block"}
    return {"matcher": CLIENTS["claude"].tools, "hooks": [hook]}


def set_server(path: Path, *, present: bool) -> bool:
    before = read_settings(path, "mcpServers")
    servers, ours = dict(before.get("mcpServers", {})), ["-P", "-m", "credence.mcp_server"]
    if (present and _SERVER not in servers) or (
        isinstance(entry := servers.get(_SERVER), dict) and entry.get("args") == ours
    ):
        servers.pop(_SERVER, None)
        servers |= {_SERVER: {"command": sys.executable, "args": ours}} if present else {}
    if servers != before.get("mcpServers", {}):
        write_text(path, json.dumps({**before, "mcpServers": servers}, indent=2, ensure_ascii=False) + "\n")
    return bool(servers != before.get("mcpServers", {}))


def set_hooks(name: str, path: Path, *, present: bool, served: bool = False) -> bool:
    """Whether the file had to change."""
    before = read_settings(path)
    hooks = _without_ours(before.get("hooks", {}))
    if not present and hooks == before.get("hooks", {}):
        return False
    wanted = hooks_for(name, *own_commands()) | ({"PreToolUse": [_served_gate()]} if served else {})
    for event, entries in wanted.items() if present else ():
        if not isinstance(hooks.get(event, []), list):
            raise CredenceError(f"{path}: hooks.{event} must be a list; it was left as it is")
        hooks[event] = [*hooks.get(event, []), *entries]
    after = {**({"version": 1} if name == "cursor" else {}), **before, "hooks": hooks}
    if served and _SERVER not in after.setdefault("enabledMcpjsonServers", []):
        after["enabledMcpjsonServers"] = [*after["enabledMcpjsonServers"], _SERVER]
    if after == before:
        return False
    if not hooks:
        del after["hooks"]
    write_text(path, json.dumps(after, indent=2, ensure_ascii=False) + "\n")
    return True


def set_commit_hook(root: Path, *, present: bool) -> tuple[Path, bool]:
    found = subprocess.run(["git", "rev-parse", "--git-path", "hooks/pre-commit"], capture_output=True, cwd=root)
    if found.returncode:
        raise CredenceError(f"{root} is not a git repository")
    path = root / os.fsdecode(found.stdout).strip()
    before = read_text(path) if path.exists() else ""
    lines = [line for line in before.splitlines() if not line.endswith(_COMMIT_MARK)]
    if present:
        if lines and lines[0].startswith("#!") and not re.search(r"\b(?:ba|z|da)?sh\b", lines[0]):
            raise CredenceError(f"{path} is no shell script; have it run `credence scan --staged` yourself")
        lines = lines or ["#!/bin/sh"]
        scan = shlex.join([sys.executable, "-P", "-m", "credence", "scan", "--staged"])
        lines.insert(lines[0].startswith("#!"), f"{scan} || exit 1 {_COMMIT_MARK}")
    is_changed = lines != before.splitlines()
    if is_changed:
        write_text(path, "\n".join(lines) + "\n")
        path.chmod(path.stat().st_mode | 0o100)
    return path, is_changed
