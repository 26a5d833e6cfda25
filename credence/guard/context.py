"""What the text around a literal says of it: its name, its unit, its neighbourhood, and any mark of doubt."""

from credence.claims.units import units_named
from credence.claims.words import flattened, stem, stems, words

_REACH, _LINES_ABOVE, _HEADERS_ABOVE, _HEADER_REACH = 100, 3, 3, 60
_COMMENT_OPENINGS = ("#", "//", "/*", "*", "--", "<!--", ";", "%", '"""', "'''", ">", "(*", "' ", "REM ")
_NO_COMMENTS = ("#define", "#if", "#include", "#[", "#!", "#pragma")
_PROSE = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".tex", ".org")
_MARKS = (
    " unverif| unconfirm| uncertain| unsure| unchecked | untested| unmeasured| assum| guess| hearsay| provisional"
    "| tentative| placeholder | tbc | tbd | from memory| not sure| iirc | probably | reportedly | ballpark"
    "| second hand | secondhand | anecdot| rumo| recollect| pending confirm| pending verif| awaiting confirm"
).split("|")
_CHECKS = ("verif", "confirm", "check", "measur", "validat", "profil", "tested")
_NOT_DONE = {"not", "never", "nobody", "t", "todo", "fixme", "xxx", "needs", "need", "yet", "please", "pending", "must"}
_SYNTAX = stems(
    "const let var val final static public private export define def fn func return if else int long float double"
    " number string new self this is the a to of in for and or u uint size t f k pub mut readonly constexpr by with"
)
_NO_UNIT_IN_NAMES = {"a", "t", "b", "d", "p", "y", "w", "l", "us", "em", "ratio", "basis", "meter", "mi"}


def is_comment(line: str) -> bool:
    line = line.lstrip()
    is_option = line.startswith("--") and line[2:3].isalpha()
    return line.startswith(_COMMENT_OPENINGS) and not line.startswith(_NO_COMMENTS) and not is_option


def says_unverified(text: str) -> bool:
    flat = f" {flattened(text)} "
    if any(mark in flat for mark in _MARKS):
        return True
    said = flat.split()
    return any(word.startswith(_CHECKS) and _NOT_DONE & {*said[max(0, at - 4) : at]} for at, word in enumerate(said))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class Context:
    def __init__(self, path: str, lines: list[str], number: int, start: int, end: int) -> None:
        self.path, self.lines, self.number = path, lines, number
        line = lines[number]
        self.before, self.after = line[max(0, start - _REACH) : start], line[end : end + _REACH]
        self.literal = line[start:end]
        self.is_prose = (
            path.lower().endswith(_PROSE) or is_comment(line) or " # " in self.before or " // " in self.before
        )
        own, following = self._own_words(), words(self.after.lstrip(" *,-/")[:40].split("  ")[0])[:3]
        naming = (word for word in own + following * self.is_prose if not units_named(word) or word.lower() == "min")
        self.name = set(map(stem, naming)) - _SYNTAX
        self.near = stems(
            " ".join([self.before, self.after, path[-60:], *(one[:_REACH] for one in self._neighbours())])
        )
        self.units = self._units(own, following)

    def _own_words(self) -> list[str]:
        """The nearest words to the left, or the key on the line above a value that stands alone."""
        found: list[str] = words(self.before)
        if self.number and not {*map(stem, found)} - {"valu", "defau"}:
            found = words(self.lines[self.number - 1][:_REACH])
        return found[-8:] if self.is_prose else found[-6:]

    def _units(self, own: list[str], following: list[str]) -> set[str]:
        if self.after.lstrip().startswith("%") and not self.after.startswith(" % "):
            return {"%"}
        if self.before[-1:] in ("£", "€") or (self.is_prose and self.before.endswith("$")):
            return {"$"}
        is_attached = self.after.lstrip(" *,-/")[:1].isalpha() and "=" not in self.after[:24]
        for word in (*(following if is_attached else ()), *(() if self.is_prose else reversed(own))):
            # `min_size` is no number of minutes.
            is_unit = word.lower() not in _NO_UNIT_IN_NAMES and (len(word) > 3 or [word] != own[:1])
            if is_unit and (word.lower() != "min" or [word] in (own[-1:], following[:1])) and units_named(word):
                return units_named(word)
        return set()

    def _neighbours(self) -> list[str]:
        """The lines around it, and the heads of the blocks that hold it."""
        lines, number = self.lines, self.number
        found, depth = lines[max(0, number - _LINES_ABOVE) : number + 3], _indent(lines[number])
        headers = 0
        for line in reversed(lines[max(0, number - _HEADER_REACH) : number]):
            if line.strip() and (_indent(line) < depth or line.startswith(("[", "## "))):
                found.append(line)
                depth, headers = _indent(line), headers + 1
                if headers == _HEADERS_ABOVE or not depth:
                    break
        return found

    @property
    def is_whole_value(self) -> bool:
        """It is all that a name is set to, or all of a quoted string."""
        before, after = self.before.rstrip(), self.after.lstrip()
        if before[-1:] in ("'", '"') and after[:1] == before[-1]:
            return True
        is_set = before.endswith(("=", ":", "=>")) and before[-2:] not in ("==", "<=", ">=", "!=")
        is_set = is_set or (self.is_prose and not {"is", "are", "of"}.isdisjoint(before.split()[-2:]))
        is_option = before.rpartition(" ")[2].startswith("--")
        return (is_set or is_option or before.startswith("#define")) and after[:1] not in ("+", "(")

    @property
    def is_marked(self) -> bool:
        """Its own line, or the comment that heads it, says that it is unverified."""
        lines, first = self.lines, self.number
        while first and self.number - first < 6 and (is_comment(lines[first - 1]) or self._continues(first)):
            first -= 1
        below = lines[self.number + 1 : self.number + 2]
        said = [line[:400] for line in lines[first : self.number]] + [self.before + self.literal + self.after]
        said += [line[:400] for line in below if self.is_prose or line.lstrip().startswith('"""')]
        if says_unverified(" ".join([*said, *words(self.before)[-6:]])):
            return True
        return self.is_prose and self._is_hedged(" ".join(said))

    def _continues(self, number: int) -> bool:
        """The line above is part of the same paragraph, or opens the same statement."""
        above = self.lines[number - 1].strip()
        if self.path.lower().endswith(_PROSE):
            return bool(above) and not self.lines[number].lstrip().startswith(("-", "*", "|"))
        return above.endswith(("(", "=", ":", "{", "[", "\\", '"""', "*/", "-->"))

    def _is_hedged(self, text: str) -> bool:
        # Compiling the lexicon takes as long as the rest of the gate, so only prose pays for it.
        from credence.claims.hedges import approximation_before, doubt_in

        return bool(doubt_in(text) or approximation_before(self.before + self.literal, len(self.before)))
