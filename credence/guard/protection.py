"""Only a person clears a claim: calls by which an agent would do it, or would do away with the store."""

import os
from itertools import pairwise

from credence.guard.commands import only_reads
from credence.guard.shell import Command
from credence.store.location import FOLDER, is_in_store

_FOR_A_PERSON = {"verify", "dismiss", "uninstall", "feedback", "import", "--repair"}
_OBSERVERS = {"credence-observer", "credence.observer", "credence-gate", "credence.hooks"}
_REMOVERS = {"rm", "mv", "rmdir", "shred", "trash", "Remove-Item"}


def _names_store(word: str, program: str, cwd: str, store: str) -> bool:
    if program in _REMOVERS and "*" in word and word.removeprefix("./").startswith("."):
        from fnmatch import fnmatch

        return fnmatch(FOLDER, word.removeprefix("./").split("/")[0])
    if program.startswith(("python", "node")):
        return any(f"{edge}{FOLDER}" in word for edge in "'\"/") or "credence.store" in word
    is_path = len(word) < 1000 and "\0" not in word and not word.startswith("--exclude") and " " not in word
    may_be = FOLDER in word or FOLDER in cwd or os.path.basename(store) in word
    return word == "$CREDENCE_DB" or (is_path and may_be and is_in_store(word.rpartition("=")[2], cwd, store))


def _removes_ignored_files(arguments: list[str]) -> bool:
    flags = "".join(word for word in arguments if word[:1] == "-" and word[:2] != "--")
    is_spared = "n" in flags or "--dry-run" in arguments or any(FOLDER in word for word in arguments)
    if "clean" in arguments[:3]:
        after = arguments[arguments.index("clean") :]
        paths = [word for before, word in pairwise(after) if word[:1] != "-" and before != "-e"]
        return "x" in flags.lower() and not is_spared and (not paths or any(not path.strip("./*:") for path in paths))
    return "stash" in arguments[:3] and ("--all" in arguments or "a" in flags)


def forbidden(command: Command, cwd: str, store: str) -> str | None:
    """What the command would do that is for the person to do."""
    program, *arguments = command.call
    if program.startswith("python") and "-m" in arguments[:3]:
        program, *arguments = [*arguments[arguments.index("-m") + 1 :], ""]
    theirs = {"hold", "release"} if arguments[:1] == ["case"] else _FOR_A_PERSON
    if program == "credence" and theirs & set(arguments[:2]) and not {"--help", "--export"} & set(arguments):
        return f"run `credence {' '.join(arguments[:2]).strip()}`"
    if program in _OBSERVERS:
        return "speak to the guard in the person's name"
    script = " ".join(arguments + command.documents) if program.startswith("python") else ""
    if "credence" in script and any(f".{method}(" in script for method in ("verify", "dismiss", "observe")):
        return "clear a claim through the library"
    if program == "git":
        return "remove ignored files, the guard's store among them" if _removes_ignored_files(arguments) else None
    changed = arguments[-1:] if program in ("cp", "rsync", "scp") else arguments + command.documents
    touched = command.outputs + ([] if only_reads(command) else changed)
    spared = {touched[at + 1] for at, word in enumerate(touched[:-1]) if word in ("--exclude", "-x", "-path")}
    if any(_names_store(word, program, cwd, store) for word in touched if word not in spared):
        return "change or remove the guard's store"
    return None
