"""What a tool call would change: for each file, its text before and after."""

import os

from credence.errors import CredenceError

MAX_CHARACTERS = 32_000_000
_MOST_READ = 8_000_000


class Change:
    def __init__(self, path: str, before: str, after: str) -> None:
        if len(after) > MAX_CHARACTERS:
            raise CredenceError(f"this write is longer than the limit of {MAX_CHARACTERS:,} characters")
        self.path, self.before, self.after = path, before, after


class Workspace:
    """The files that a call would meet."""

    def __init__(self, cwd: str) -> None:
        self.cwd = cwd

    def read(self, path: str) -> str:
        """Nothing, for a file that is new, huge or unreadable: the call is then judged on its own text."""
        whole = os.path.join(self.cwd, os.path.expanduser(path))
        if not os.path.isfile(whole) or os.path.getsize(whole) > _MOST_READ or not os.access(whole, os.R_OK):
            return ""
        with open(whole, encoding="utf-8-sig", errors="replace") as file:
            return file.read()

    def written(self, path: str, content: str) -> Change:
        return Change(path, self.read(path), content)

    def edited(self, path: str, edits: list[tuple[str, str, bool]]) -> Change:
        """Each edit is the old text, the new, and whether to replace all. The file gives a bare `75` its line."""
        before = after = self.read(path)
        for old, new, everywhere in edits:
            old = old.replace("\r\n", "\n")
            if old and old in after:
                after = after.replace(old, new, -1 if everywhere else 1)
            else:
                before, after = f"{before}\n{old}", f"{after}\n{new}"
        return Change(path, before, after)


def patched(patch: str) -> list[Change]:
    """A unified diff, or Codex's `apply_patch` format."""
    files: list[tuple[str, list[str], list[str]]] = [("", [], [])]
    for line in patch.splitlines():
        if line.startswith(("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")):
            files.append((line.partition(":")[2].strip(), [], []))
        elif line.startswith("+++ "):
            files.append((line[4:].split("\t")[0].removeprefix("b/"), [], []))
        elif not line.startswith(("--- ", "*** ")):
            _, before, after = files[-1]
            if not line.startswith("+"):
                before.append(line[1:])
            if not line.startswith("-"):
                after.append(line[1:])
    return [Change(path, "\n".join(before), "\n".join(after)) for path, before, after in files]
