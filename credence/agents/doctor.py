"""Proving that the guard works: the hooks that are installed are run, on a scratch store."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from credence.agents.install import CLIENTS, SERVED, our_commands, read_settings, settings_file
from credence.errors import CredenceError
from credence.settings import GHOST, models_are_off
from credence.store.location import store_path
from credence.store.repair import check

Check = tuple[bool, str]

_WRITES: dict[str, tuple[str, dict[str, Any]]] = {
    "claude": ("Bash", {}),
    "codex": ("Bash", {"turn_id": "doctor"}),
    "gemini": ("run_shell_command", {}),
    "cursor": ("Shell", {}),
}


def _served(settings: Path, payload: dict[str, Any], env: dict[str, str]) -> str:
    import anyio
    from mcp import Client, StdioServerParameters

    async def call() -> str:
        entry = read_settings(settings, "mcpServers")["mcpServers"]["credence"]
        async with Client(
            StdioServerParameters(command=entry["command"], args=entry.get("args", []), env=env)
        ) as client:
            given = {"tool_name": payload["tool_name"], "tool_input": json.dumps(payload["tool_input"])}
            return "".join(
                getattr(block, "text", "") for block in (await client.call_tool("credence_hook", given)).content
            )

    try:
        return anyio.run(call)
    except Exception as error:
        return f"the server in {settings} did not answer: {error!r}"


def _proof(name: str, gate: str, observer: str, server: Path) -> str | None:
    """What went wrong, if anything did."""
    client, (tool, common) = CLIENTS[name], _WRITES[name]
    write = {"hook_event_name": client.tool_event, "tool_name": tool}
    write_it = {**write, "tool_input": {"command": "echo 'RATE_LIMIT = 75' > limits.py"}}
    with TemporaryDirectory() as folder:
        env = {**os.environ, "CREDENCE_DB": f"{folder}/doctor.db", "CREDENCE_MAX_CONSTRAINTS": ""}

        def run(command: str, payload: dict[str, Any]) -> str:
            if command == SERVED:
                return _served(server, payload, env)
            given = json.dumps({**payload, **common, "cwd": folder})
            done = subprocess.run(command, shell=True, input=given, capture_output=True, text=True, env=env)
            return done.stdout + done.stderr

        said = run(observer, {"hook_event_name": client.prompt_event, "prompt": "The rate limit is probably 75."})
        if '"deny"' not in (answer := run(gate, write_it)) or "probably 75" not in answer:
            return f"a doubted value was not blocked. The hooks said: {' '.join(f'{said} {answer}'.split())[:400]}"
        run(observer, {"hook_event_name": client.prompt_event, "prompt": "Checked their docs: the rate limit is 75."})
        return "a confirmed value was still blocked" if '"deny"' in run(gate, write_it) else None


def _hooks(root: Path) -> Iterator[Check]:
    files = [(name, settings_file(name, root, for_user=user)) for name in CLIENTS for user in (False, True)]
    for name, path in dict.fromkeys([*files, ("claude", root / ".claude/settings.json")]):
        try:
            settings = read_settings(path)
        except CredenceError as error:
            yield False, str(error)
            continue
        gates, observers = (
            our_commands(settings, event) for event in (CLIENTS[name].tool_event, CLIENTS[name].prompt_event)
        )
        if any(plugin.startswith("credence@") and on for plugin, on in settings.get("enabledPlugins", {}).items()):
            gates, observers = [*gates, "credence-gate"], [*observers, "credence-observer"]
        if settings.get("disableAllHooks"):
            yield False, f"{path} sets disableAllHooks"
        if gates or observers:
            fault = (
                _proof(name, gates[0], observers[0], root / ".mcp.json")
                if gates and observers
                else "one of the two hooks is missing"
            )
            proved = "a doubted value was blocked, and went through once confirmed"
            yield not fault, f"{path}: {f'{fault}. Run: credence install {name}' if fault else proved}"


def _models() -> Check:
    if models_are_off():
        return True, f"the models are off ({GHOST}): only claims with words of doubt are found"
    from credence.ghost.model import configured_model

    configured_model("classifier"), configured_model("values")
    return True, "both models load"


def examine(root: Path) -> Iterator[Check]:
    try:
        yield True, f"{store_path()}: {check(store_path())} events, and the chain holds"
    except CredenceError as error:
        yield False, str(error)
    try:
        yield _models()
    except CredenceError as error:
        yield False, str(error)
    yield from list(_hooks(root)) or [(False, "no client has the hooks. Run: credence install")]
