"""The clients' tools, and what a call to each would change."""

from __future__ import annotations

import os

from credence.errors import CredenceError
from credence.guard.changes import Change, Workspace, patched
from credence.store.location import is_in_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELLS = ("Bash", "Monitor", "PowerShell", "Shell", "run_shell_command")
SCHEDULERS = ("CronCreate", "ScheduleWakeup")
_WRITERS = ("Write", "write_file")
_EDITORS = ("Edit", "MultiEdit", "replace")


class ForbiddenError(Exception):
    """The call would do what only the person may. The message says what."""


def text_field(fields: Any, name: str) -> str:
    if not isinstance(fields, dict) or not isinstance(fields.get(name), str):
        raise CredenceError(f"the hook's input has no text in “{name}”")
    return str(fields[name])


def _of_command(line: str, files: Workspace, store: str) -> list[Change]:
    from credence.guard.commands import changes_made
    from credence.guard.protection import forbidden
    from credence.guard.shell import pipelines

    changes = []
    for pipeline in pipelines(Change("", "", line).after):
        for command in pipeline:
            if deed := forbidden(command, files.cwd, store):
                raise ForbiddenError(deed)
        if len(call := pipeline[0].call) == 2 and call[0] in ("cd", "pushd"):
            files.cwd = os.path.normpath(os.path.join(files.cwd, os.path.expanduser(call[1])))
        changes += changes_made(pipeline, files)
    return changes


def _of_tool(tool: str, given: Any, files: Workspace, store: str) -> list[Change]:
    if tool in SHELLS:
        return _of_command(text_field(given, "command"), files, store)
    if tool == "apply_patch":
        return patched(text_field(given, "command"))
    if tool in _WRITERS:
        content = text_field(given, "content")
        return [files.written(str(given.get("file_path") or ""), content)]
    if tool in _EDITORS:
        edits = given.get("edits", [given]) if isinstance(given, dict) else [given]
        news = [text_field(edit, "new_string") for edit in edits]
        olds = [(edit.get("old_string") or "", bool(edit.get("replace_all"))) for edit in edits]
        whole = [(old, new, everywhere) for (old, everywhere), new in zip(olds, news, strict=True)]
        return [files.edited(str(given.get("file_path") or ""), whole)]
    if tool == "NotebookEdit":
        if isinstance(given, dict) and given.get("edit_mode") == "delete":
            return []
        source, suffix = text_field(given, "new_source"), " as .md" * (given.get("cell_type") == "markdown")
        return [Change(f"{given.get('notebook_path', '')}{suffix}", "", source)]
    return []


def changes_of(tool: str, given: Any, files: Workspace, store: str) -> list[Change]:
    changes = _of_tool(tool, given, files, store)
    if any(change.path and is_in_store(change.path, files.cwd, store) for change in changes):
        raise ForbiddenError("change the guard's store")
    return changes
