"""Finding claims' values in a text. The gate and the scanner both use this."""

from __future__ import annotations

import re
from itertools import pairwise

from credence.claims.literals import LITERAL, readings
from credence.claims.statement import TEXT
from credence.claims.words import flattened
from credence.store.claim import Claim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from credence.claims.statement import Statement
    from credence.guard.evidence import Candidate
    from credence.store.registry import Recent, Registry

    Place = tuple[int, int]

ANNOTATION = "UNVERIFIED - credence "
# Each form costs a pass over the text. Past this many, it is quicker to rule most of them out first.
_MOST_SEARCHES = 100
_V_AND_T = str.maketrans("vt", "  ")


class Finding:
    def __init__(self, claim: Claim, path: str, number: int, line: str, column: int, is_marked: bool) -> None:
        self.claim, self.path, self.line, self.is_marked = claim, path, line, is_marked
        self.number, self.column = number, column
        """Both count from 0."""

    @property
    def excerpt(self) -> str:
        return self.line[max(0, self.column - 100) : self.column + 100].strip()


def _text_places(text: str, flat: str, form: str) -> Iterator[tuple[Place, bool]]:
    """Where the form's words stand whole, and whether a hyphen or underscore joins them to more."""
    end = 0
    while (start := flat.find(form, end)) >= 0:
        end = start + len(form)
        left, right = text[max(0, start - 2) : start].rjust(2), text[end : end + 2].ljust(2)
        is_longer_number = (left[1] == "." and left[0].isdigit() and form[0].isdigit()) or (
            right[0] == "." and right[1].isdigit() and form[-1].isdigit()
        )
        is_inside = (left[1].isalnum() and not (left[1] in "vT" and form[0].isdigit())) or (
            right[0].isalnum() and not (right[0] == "T" and form[-1].isdigit())
        )
        if not is_inside and not is_longer_number and "\n" not in text[start:end]:
            yield (start, end), (left[1] in "-_" and left[0].isalnum()) or (right[0] in "-_" and right[1].isalnum())


def _word_pairs(flat: str) -> set[tuple[str, str]]:
    """As they stand, and with a version's v or a time's T set apart."""
    return {*pairwise(flat.split()), *pairwise(re.sub(r"[vt](?:(?=\d)|(?<=\dt))", " ", flat).split())}


class Matcher:
    def __init__(self, registry: Registry, recent: Recent) -> None:
        self._registry, self._recent = registry, recent

    def _candidates(self, text: str) -> dict[Place, list[Candidate]]:
        literals, flat = list(LITERAL.finditer(text)), flattened(text)
        read = {literal: readings(literal) for literal in {match[0] for match in literals}}
        present = set(flat.split())
        # A version or a date may have a letter against it: v2.10.3, 2027-03-01T09:00.
        present.update(" ".join([one for one in present if not one.isalpha()]).translate(_V_AND_T).split())
        present.update(key for found in read.values() for key, _, _ in found)
        claims = self._registry.with_keys(present)
        if not any(claim.blocks or claim.is_stale for claim in claims):
            return {}
        places: dict[Place, list[Candidate]] = {}
        by_number: dict[str, list[Statement]] = {}
        by_text: dict[str, list[Statement]] = {}
        for statement in (*claims, *self._recent.settled):
            for form, (how, *_) in statement.forms.items():
                if present.issuperset(form.split()):
                    (by_text if how == TEXT else by_number).setdefault(form, []).append(statement)
        if len(by_text) > _MOST_SEARCHES:
            pairs = _word_pairs(flat)
            by_text = {form: found for form, found in by_text.items() if pairs.issuperset(pairwise(form.split()))}
        for form, statements in by_text.items():
            for place, is_part in _text_places(text, flat, form):
                places.setdefault(place, []).extend((statement, form, set(), is_part) for statement in statements)
        wanted = {
            literal: [(one, key, units, part) for key, units, part in found for one in by_number.get(key, ())]
            for literal, found in read.items()
        }
        for match in literals:
            if wanted[match[0]]:
                places.setdefault(match.span(), []).extend(wanted[match[0]])
        return places

    def findings(
        self, path: str, lines: list[str], numbers: list[int], size: int = 0, slack: int = 0
    ) -> Iterator[Finding]:
        """On the numbered lines. A literal goes to the statement that explains it best, which may be a settled one."""
        text = "\n".join([lines[number] for number in numbers])
        if not (places := self._candidates(text)):
            return
        from credence.guard.context import Context
        from credence.guard.evidence import ENOUGH, Write, evidence, points

        write = Write(path, text, size or len(numbers), self._recent)
        index = counted = line_start = 0
        weighed: set[tuple[int, str, int]] = set()
        for (start, end), candidates in sorted(places.items()):
            if breaks := text.count("\n", counted, start):
                index, line_start = index + breaks, text.rfind("\n", 0, start) + 1
            counted, number, column = start, numbers[index], start - line_start
            around = text[max(0, start - 120) : end + 40]
            if (number, around, end - start) in weighed or ANNOTATION in lines[number][:200]:
                continue
            weighed.add((number, around, end - start))
            if not (candidates := write.worth_weighing(candidates, around)):
                continue
            context = Context(path, lines, number, column, end - line_start)
            best, most = None, float(ENOUGH - slack)
            for statement, form, units, is_part in candidates:
                found = evidence(statement, form, units, is_part, context, write)
                if (score := points(found)) > most:
                    best, most = statement, score
            if isinstance(best, Claim) and (best.blocks or best.is_stale):
                yield Finding(best, path, number, lines[number], column, context.is_marked)
