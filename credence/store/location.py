"""Where a project's store is, and the variables that change it."""

import os

FOLDER, FILE = ".credence", "credence.db"


def _main_checkout(worktree: str) -> str:
    """A linked worktree shares the claims of the checkout that it came from."""
    with open(os.path.join(worktree, ".git"), encoding="utf-8", errors="surrogateescape") as pointer:
        target = os.path.normpath(os.path.join(worktree, pointer.read().removeprefix("gitdir:").strip()))
    checkout, linked, _ = target.partition(f"{os.sep}.git{os.sep}worktrees{os.sep}")
    return checkout if linked and os.path.isdir(checkout) else worktree


def project_root(cwd: str | None = None) -> str:
    """The nearest folder that is a repository or has a store. An agent's `cd` does not leave its project."""
    given = (os.environ.get("CLAUDE_PROJECT_DIR"), cwd)
    start = folder = os.path.realpath(next((path for path in given if path and os.path.isdir(path)), "."))
    home = os.path.realpath(os.path.expanduser("~"))
    while True:
        if os.path.isfile(os.path.join(folder, ".git")):
            return _main_checkout(folder)
        if os.path.isdir(os.path.join(folder, ".git")) or os.path.exists(os.path.join(folder, FOLDER, FILE)):
            return folder
        folder, below = os.path.dirname(folder), folder
        if folder in (below, home):
            return start


def store_path(cwd: str | None = None) -> str:
    named = os.path.expanduser(os.environ.get("CREDENCE_DB", ""))
    if os.path.isabs(named):
        return named
    return os.path.join(project_root(cwd), named or os.path.join(FOLDER, FILE))


def is_in_store(path: str, cwd: str, store: str) -> bool:
    whole = os.path.realpath(os.path.join(cwd, os.path.expanduser(path)))
    return FOLDER in whole.split(os.sep) or whole.removesuffix("-journal") == os.path.realpath(store)


def configured_scope() -> str | None:
    return os.environ.get("CREDENCE_SESSION_ID") or None
