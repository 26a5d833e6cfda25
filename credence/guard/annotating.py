"""Marking findings with a comment. Pygments decides what is a comment in the file, and where one may go."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, groupby
from pathlib import Path

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename, get_lexer_by_name
from pygments.token import Comment, is_token_subtype

from credence.files import write_text
from credence.guard.matching import ANNOTATION, Finding
from credence.guard.scanner import LONE_CR
from credence.store.claim import CORRECTED

_SYNTAXES = ("# {}", "// {}", "-- {}", "<!-- {} -->", "/* {} */", "; {}", "% {}", "(* {} *)", ".. {}")
_LEXER_OF = {".env": "bash", ".conf": "ini", ".md": "html", ".markdown": "html", ".m": "objective-c", ".sql": "sql"}
# Pygments takes comments in JSON, which has none, and cannot tell JSX's text from its code.
_NO_COMMENTS = (".json", ".jsonl", ".ipynb", ".txt", ".csv")
_STATEMENT = re.compile(r"\s*(?:(?:export|const|let|var|return|if)\b|[\w.]+\s?[:=] )")
# With only these, nothing can end a comment, continue a line, or read as a directive.
_UNSAFE = re.compile(r"[^\w ,.%$£€'’/-]+|(?<=-)-+")
_MOST_QUOTED = 160


def _lexer(path: Path) -> Lexer | None:
    suffix = ".env" if path.name.startswith(".env") else path.suffix.lower()
    if suffix in _LEXER_OF:
        return get_lexer_by_name(_LEXER_OF[suffix])
    found = None if suffix in _NO_COMMENTS else find_lexer_class_for_filename(path.name)
    return found() if found else None


def _words(finding: Finding) -> str:
    claim = finding.claim
    verdict = "WRONG, " if claim.status == CORRECTED else "STALE, " if claim.is_stale else ""
    return f"{verdict}{ANNOTATION}{claim.id} - {' '.join(_UNSAFE.sub(' ', claim.quote[:_MOST_QUOTED]).split())}"


def _may_precede(path: Path, lines: list[str], number: int) -> bool:
    if (number and lines[number - 1].rstrip().endswith("\\")) or lines[number].startswith(("#!", "<?")):
        return False
    if path.suffix in (".md", ".markdown"):
        is_fenced = sum(line.lstrip().startswith(("```", "~~~")) for line in lines[:number]) % 2
        return not is_fenced and not lines[number].lstrip().startswith("|")
    return path.suffix not in (".jsx", ".tsx") or bool(_STATEMENT.match(lines[number]))


def _with_comments(lines: list[str], comments: dict[int, str]) -> tuple[list[str], dict[int, int]]:
    """The lines, and where the comment above each old line now is."""
    result, places = list[str](), {}
    for number, line in enumerate(lines):
        if number in comments:
            places[number] = len(result)
            result.append(line[: len(line) - len(line.lstrip())] + comments[number] + "\r" * line.endswith("\r"))
        result.append(line)
    return result, places


def _read_as_comments(lexer: Lexer, lines: list[str], comments: dict[int, str]) -> dict[int, str]:
    """Those that the lexer takes for a comment of their own, and not for part of a string or of a longer comment."""
    tried, places = _with_comments([line.rstrip("\r") for line in lines], comments)
    starts = [0, *accumulate(len(line) + 1 for line in tried)]
    is_comment: dict[int, bool] = {}
    for position, kind, text in lexer.get_tokens_unprocessed("\n".join(tried) + "\n"):
        if text.strip():
            first = bisect_right(starts, position + len(text) - len(text.lstrip())) - 1
            fits = is_token_subtype(kind, Comment) and not is_token_subtype(kind, Comment.Preproc)
            is_comment[first] = fits and "\n" not in text.strip() and is_comment.get(first, True)
    return {number: comments[number] for number, place in places.items() if is_comment.get(place)}


def _annotate_file(path: Path, findings: list[Finding]) -> list[Finding]:
    try:
        text = path.read_bytes().decode()
    except UnicodeDecodeError:
        return []
    if LONE_CR.search(text) or not os.access(path, os.W_OK):
        return []
    mark, lexer = text[: text.startswith("\ufeff")], _lexer(path)
    lines, wanted, accepted = text[len(mark) :].split("\n"), dict[int, str](), dict[int, str]()
    for finding in findings:
        if _may_precede(path, lines, finding.number):
            wanted[finding.number] = f"{wanted.get(finding.number, '')} {_words(finding)}".strip()
    for syntax in _SYNTAXES if lexer else ():
        if lexer and (
            left := {number: syntax.format(said) for number, said in wanted.items() if number not in accepted}
        ):
            accepted |= _read_as_comments(lexer, lines, left)
    if accepted:
        write_text(path, mark + "\n".join(_with_comments(lines, accepted)[0]))
    return [finding for finding in findings if finding.number in accepted]


def annotate(findings: Iterable[Finding]) -> list[Finding]:
    """Returns those that got a comment."""
    by_file = groupby((finding for finding in findings if not finding.is_marked), lambda finding: finding.path)
    return [done for path, found in by_file for done in _annotate_file(Path(path), list(found))]
