"""Words, alike in prose and in code: `maxRetries`, `MAX_RETRY` and "max retrying" have the same stems."""

import re
from functools import lru_cache

words = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+").findall

_STEM_LETTERS = 5
_ALL_BUT_LETTERS_AND_DIGITS = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256)).lower()


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    word = word.lower()
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) > 2 and not word.endswith("ss"):
            word = word[: -len(ending)]
            break
    return (word[:-1] + "i" if len(word) > 3 and word.endswith("y") else word)[:_STEM_LETTERS]


def stems(text: str) -> set[str]:
    return set(map(stem, words(text)))


def flattened(text: str) -> str:
    """Lower case, with a space for each character that is no ASCII letter or digit. Positions are kept."""
    return text.encode("ascii", "replace").translate(_ALL_BUT_LETTERS_AND_DIGITS).decode()
