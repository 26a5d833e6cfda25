"""Which words of doubt belong to which value, in our format and in free prose."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from credence.claims.hedges import approximation_before, confirms, doubt_in
from credence.claims.sentences import Span, clauses, sentences
from credence.compress.format import DOUBT_LABEL

_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")
_POINTS_BACK = re.compile(
    r"^\W*(?:(?:however|but|though)\W+)?(?:this|that|these|those|it|both|neither|none|all)\b"
    r"|\b(?:the|that|this) (?:figure|value|number|result)s?\b|\b(?:both|all of (?:it|them))\b",
    re.I,
)
_COVERS_ALL = re.compile(r"\b(?:both|all|neither|none|these|those|each)\b", re.I)
_CONTRAST = re.compile(r"\s*(?:but|while|whereas|though|although|versus|against)\b", re.I)
_CARRIES_ON = re.compile(r"\s*(?:and|or)\s+(?:that\s|(?:an?\s+)?\W?\d)|\s*\W?\d", re.I)


class DoubtReader:
    """Reads one summary. `values` are the places of all its values, which bound how far a hedge reaches."""

    def __init__(self, text: str, values: Sequence[Span]) -> None:
        self._text = text
        self._values = values
        self._sentences = sentences(text)

    def confirms(self, value: Span) -> bool:
        """Whether this mention, which is not in doubt, says that the value was checked."""
        return confirms(self._sentences[self._sentence_index(value)].of(self._text))

    def doubt_on(self, value: Span) -> str | None:
        """The words that put this mention of a value in doubt, if any."""
        index = self._sentence_index(value)
        return (
            self._line_label(value)
            or approximation_before(self._text, value.start)
            or self._in_sentence(self._sentences[index], value)
            or self._in_next_sentence(index, value)
            or self._in_heading(value)
        )

    def _sentence_index(self, value: Span) -> int:
        return bisect_right(self._sentences, value.start, key=lambda sentence: sentence.start) - 1

    def _has_value(self, span: Span) -> bool:
        return any(span.holds(value) for value in self._values)

    def _line_label(self, value: Span) -> str | None:
        line = self._text[self._text.rfind("\n", 0, value.start) + 1 :].partition("\n")[0]
        labelled = _LIST_ITEM.match(line) and line.rstrip().endswith(DOUBT_LABEL)
        return DOUBT_LABEL.strip() if labelled else None

    def _in_sentence(self, sentence: Span, value: Span) -> str | None:
        parts = clauses(self._text, sentence)
        own = max((i for i, part in enumerate(parts) if part.start <= value.start), default=0)
        doubt = doubt_in(self._text[parts[own].start : max(parts[own].end, value.end)])
        return self._after(parts, own, doubt or self._before(parts, own))

    def _before(self, parts: list[Span], own: int) -> str | None:
        """An opening ("From memory, ...") or the head of a list ("thinks it is 5 GB and 3 seats")."""
        for index in range(own - 1, -1, -1):
            part, following = parts[index], parts[index + 1].of(self._text)
            if self._text[part.end] == ";" or _CONTRAST.match(following) or confirms(following):
                return None
            opens = not any(map(self._has_value, parts[: index + 1])) and not following.startswith("and ")
            if not (opens or _CARRIES_ON.match(following)):
                return None
            if doubt := doubt_in(part.of(self._text)):
                return doubt
        return None

    def _after(self, parts: list[Span], own: int, doubt: str | None) -> str | None:
        """What follows a value ("..., though nobody checked") is about it, until another value comes."""
        passed_value = False
        for part in parts[own + 1 :]:
            words = part.of(self._text)
            if self._has_value(part):
                passed_value = True
                doubt = doubt or (doubt_in(words) if "both" in words.split() else None)
            elif not passed_value and confirms(words):
                doubt = None
            elif not passed_value or _COVERS_ALL.search(words):
                doubt = doubt or doubt_in(words)
        return doubt

    def _in_next_sentence(self, index: int, value: Span) -> str | None:
        if index + 1 == len(self._sentences):
            return None
        sentence, following = self._sentences[index : index + 2]
        words = following.of(self._text)
        if self._has_value(following) or words.rstrip().endswith(DOUBT_LABEL) or not _POINTS_BACK.search(words):
            return None
        is_last = not self._has_value(Span(value.end, sentence.end))
        return doubt_in(words) if is_last or _COVERS_ALL.search(words) else None

    def _in_heading(self, value: Span) -> str | None:
        """ "Unverified:" covers the rest of its line, or the list under it."""
        *above, line = self._text[: value.start].split("\n")
        label, colon, _ = re.split(r"\.\s", line)[-1].partition(": ")
        if colon and (doubt := doubt_in(re.split(r"[,;] ", label)[-1] + colon)):
            return doubt
        if not _LIST_ITEM.match(line):
            return None
        heading = next((row for row in reversed(above) if row.strip() and not _LIST_ITEM.match(row)), "")
        return doubt_in(heading) if heading.rstrip("* ").endswith(":") or heading.startswith(("#", "**")) else None
