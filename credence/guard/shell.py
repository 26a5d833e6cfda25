"""Enough of the shell's grammar to tell what a command line runs and where it writes. Nothing is expanded."""

import re

_TOKEN = re.compile(
    r"""[ \t]+|\\\n|\#[^\n]*|(\n|&&|\|\||\|&?|;;?|\d?<<<|\d?<<-?|&>>?|\d?>&|\d?>[>|]?|\d?<|&|\$\(|[()`])"""
    r"""|((?:[^\s;&|<>()`'"\\$]+|\$(?!\()|'[^']*'?|"(?:[^"\\]+|\\.)*+"?|\\.?)++)""",
    re.S,
)
_WRAPPERS = {
    *("sudo", "env", "time", "nohup", "nice", "command", "exec", "xargs", "timeout", "watch", "npx", "uvx", "yes"),
    *("if", "then", "else", "elif", "do", "while", "until", "!", "{"),
}
_RUNNERS = {"uv", "poetry", "pipx", "pdm", "hatch", "pipenv", "conda"}
_SHELLS = {"sh", "bash", "zsh", "dash"}
_MOST_NESTING = 4


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []
        self.documents: list[str] = []
        """What here-documents and here-strings feed it."""
        self.comment = ""

    @property
    def call(self) -> list[str]:
        """The program and its arguments, without assignments and wrappers such as sudo."""
        for index, word in enumerate(self.words):
            is_runner = word in _RUNNERS and self.words[index + 1 : index + 2] == ["run"]
            is_wrapping = word in _WRAPPERS or is_runner or (word == "run" and index > 0)
            is_wrappers_own = index > 0 and (word[:1] == "-" or word[:1].isdigit())
            if not is_wrapping and not is_wrappers_own and not word.partition("=")[1]:
                return [word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe"), *self.words[index + 1 :]]
        return [""]


def _unquoted(word: str) -> str:
    if "'" not in word and '"' not in word and "\\" not in word:
        return word
    return re.sub(
        r"""'([^']*)'?|"((?:[^"\\]+|\\.)*+)"?|\\(.)""",
        lambda part: part[1] or part[3] or (part[2] or "").replace('\\"', '"').replace("\\$", "$"),
        word,
        flags=re.S,
    )


def _document(line: str, position: int, delimiter: str) -> tuple[str, int]:
    """A here-document's text, and where the commands go on."""
    end = position
    while end < len(line):
        start, end = end, line.find("\n", end) + 1 or len(line)
        if line[start:end].strip() == delimiter:
            return line[position:start], end
    return line[position:], end


def pipelines(line: str, depth: int = 0) -> list[list[Command]]:
    found, position, operator, heading = [[Command()]], 0, "", ""
    awaited: list[tuple[Command, str]] = []
    while token := _TOKEN.search(line, position):
        position, command = token.end(), found[-1][-1]
        if token[2]:
            word = _unquoted(token[2])
            if operator in ("<<", "<<-"):
                awaited.append((command, word))
            elif operator == "<<<":
                command.documents.append(word)
            elif ">" in operator and not word.startswith("/dev/") and not (operator == ">&" and word.isdigit()):
                command.outputs.append(word)
            elif not operator:
                command.words.append(word)
                command.comment, heading = command.comment or heading, ""
            operator = ""
        elif token[0][0] == "#":
            if command.words:
                command.comment += token[0]
            else:
                heading += token[0]
        elif token[1] and ("<" in token[1] or ">" in token[1]):
            operator = token[1].lstrip("0123456789")
        elif token[1] in ("|", "|&"):
            found[-1].append(Command())
        elif token[1]:
            while token[1] == "\n" and awaited:
                reader, delimiter = awaited.pop(0)
                text, position = _document(line, position, delimiter)
                reader.documents.append(text)
            found.append([Command()])
            operator = ""
    return [inner for pipeline in found for inner in _unwrapped(pipeline, depth)]


def _unwrapped(pipeline: list[Command], depth: int) -> list[list[Command]]:
    """`bash -c '...'` stands for the commands in it."""
    program, *arguments = (last := pipeline[-1]).call
    if program in _SHELLS and depth < _MOST_NESTING and len(pipeline) == 1 and not last.outputs:
        scripts = arguments[1:2] if arguments and arguments[0] in ("-c", "-lc", "-ec") else last.documents
        if scripts:
            return [inner for script in scripts for inner in pipelines(script, depth + 1)]
    return [pipeline] if any(command.words or command.outputs for command in pipeline) else []
