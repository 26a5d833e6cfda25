"""What a shell command does with the values in it: only looks, or puts them to use."""

import re

from credence.guard.changes import Change, Workspace, patched
from credence.guard.shell import Command

_READERS = set(
    "cat less more head tail grep egrep fgrep zgrep zcat rg ag ack ls tree wc sort uniq cut tr diff cmp comm file stat"
    " du df pwd cd pushd popd which type whoami date echo printf true false test [ [[ jq awk gawk column nl od"
    " xxd hexdump strings ps top lsof ss netstat dig nslookup host ping traceroute man bat fd locate printenv uname"
    " journalctl dmesg basename dirname realpath readlink md5sum sha256sum bc expr seq for done fi } nm objdump readelf"
    " ffprobe identify exiftool pdfinfo pdftotext pdfgrep csvgrep csvcut csvstat xmllint pytest mypy tsc free lsusb"
    " i2cdetect i2cget i2cdump Get-Content Get-ChildItem Select-String findstr dir".split()
)
_READING_VERBS = set(
    "get describe list ls show log logs status diff grep blame search view inspect ps top plan output info query head"
    " history explain version --version --help outdated why tree cat-file ls-files ls-remote rev-parse shortlog test"
    " s_client x509 scan ttl hget hgetall llen keys freeze logcat dumpsys getprop".split()
)
_WRITING_VERBS = {"set", "put", "create", "update", "apply", "add", "commit", "run", "install", "exec", "patch", "-m"}
_PRINTERS = {"echo", "printf", "jq", "yq", "awk", "sed", "python", "python3", "node"}
_HOUSEKEEPERS = {"rm", "mv", "cp", "mkdir", "touch", "chmod", "kill"}
_NAMING_OPTIONS = {"-n", "--namespace", "--profile", "--context", "--project", "-C"}
_SQL_CLIENTS = {"psql", "mysql", "mariadb", "sqlite3", "duckdb", "clickhouse-client", "bq", "sqlcmd", "mongosh"}
_SQL_WRITES = (
    r"(?i)\b(?:insert|update|delete|alter|create|drop|set|replace|truncate|grant|vacuum|setval)(?:One|Many)?\b"
)
_SENDING = ("-d", "--data", "--json", "-F", "--form", "-T", "--upload", "--post", "-o", "-O", "--output")
_METHODS = ("POST", "PUT", "PATCH", "DELETE")
_SCRIPT_WRITES = r"""write|dump\(|\bto_\w+\(|save|open\([^)]*,\s*['"][wax]|\.(?:post|put|patch|set|commit|execute|create
|update|remove|unlink)\w*\(|rmtree""".replace("\n", "")
_SUBSTITUTION = r"s([/|#@,:!~])((?:\\.|(?!\1)[^\\])*+)\1((?:\\.|(?!\1)[^\\])*+)\1"


def _edits_in_place(arguments: list[str]) -> bool:
    return any(word == "--in-place" or (word[:1] == "-" and word[1:2] != "-" and "i" in word[:4]) for word in arguments)


def only_reads(command: Command) -> bool:
    """Whatever its output is redirected to."""
    program, *arguments = command.call
    if program in ("sed", "yq", "perl"):
        return not _edits_in_place(arguments)
    if program == "find":
        runs = [arguments[at + 1 : at + 2] for at, word in enumerate(arguments) if word.startswith("-exec")]
        return "-delete" not in arguments and all(_READERS.issuperset(run) for run in runs)
    if program in ("curl", "http", "xh"):
        sends = any(word.startswith(_SENDING) or word.endswith(_METHODS) for word in arguments)
        return not sends or "-G" in arguments or ("/dev/null" in arguments and not set(_METHODS) & set(arguments))
    if program in _SQL_CLIENTS:
        return not re.search(_SQL_WRITES, " ".join(arguments + command.documents))
    if program.startswith(("python", "node")) and (arguments[:1] in (["-c"], ["-e"], ["-p"]) or command.documents):
        script = " ".join(arguments + command.documents)
        return ("print" in script or "console.log" in script) and not re.search(_SCRIPT_WRITES, script)
    plain = [
        word for before, word in zip(["", *arguments], arguments[:7], strict=False) if before not in _NAMING_OPTIONS
    ]
    verbs = [word for word in plain if word in _WRITING_VERBS or word.split("-")[0] in _READING_VERBS]
    is_reading = bool(verbs) and verbs[0] not in _WRITING_VERBS and program not in ("rm", "mv", "cp", "tee")
    return program in _READERS or is_reading or arguments[:2] == ["-m", "pytest"]


def _substitutions(arguments: list[str], files: Workspace) -> list[Change]:
    """`sed -i s/20/75/ FILE` is an edit: the 20 is not written, and the file says what the 75 is for."""
    found = [match for word in arguments for match in re.finditer(_SUBSTITUTION, word)]
    edits = [(match[2].replace("\\b", "").replace("\\", ""), match[3], True) for match in found]
    # Where the pattern is not plain text, its words are all that there is to go by.
    edits = [(old, f"{re.sub(r'[^A-Za-z_]+', ' ', old)} {new}" if "\\1" in new else new, True) for old, new, _ in edits]
    edits = [(old, new.replace("\\1", " ").replace("\\n", "\n"), True) for old, new, _ in edits]
    paths = [word for word in arguments[1:] if files.read(word)] or arguments[-1:]
    return [files.edited(path, edits) for path in paths] if edits else []


def _passes_values_on(command: Command) -> bool:
    """What `grep 50 log > found` looks for is not what it writes, and a branch's name states nothing."""
    program, *arguments = command.call
    if program == "git":
        return bool({"commit", "config"} & set(arguments[:3]))
    return bool(command.documents) or program in _PRINTERS or not (program in _HOUSEKEEPERS or only_reads(command))


def changes_made(pipeline: list[Command], files: Workspace) -> list[Change]:
    if all(only_reads(command) and not command.outputs for command in pipeline):
        return []
    calls = [command.call for command in pipeline]
    targets = [path for command in pipeline for path in command.outputs]
    targets += [call[-1] for call in calls if call[0] == "tee"]
    target, found = targets[-1] if targets else "", []
    for command, (program, *arguments) in zip(pipeline, calls, strict=True):
        if program in ("patch", "apply_patch") or (program == "git" and "apply" in arguments):
            found += [change for text in command.documents + arguments for change in patched(text)]
        elif program in ("sed", "perl") and (edits := _substitutions(arguments, files)):
            found += edits
        elif program == "sed" and any(word.endswith("/d") for word in arguments):
            continue
        elif _passes_values_on(command):
            typed = " ".join(command.words).replace("\\n", "\n")
            found += [Change(target, "", text) for text in (f"{typed} {command.comment}", *command.documents)]
    return found
