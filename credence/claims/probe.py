"""The deterministic probe: claims that say in words that they are in doubt. It cannot see a ghost."""

from collections.abc import Iterator

from credence.claims.cues import cues
from credence.claims.hedges import approximation_before, doubt_in
from credence.claims.sentences import sentences


def probe(text: str) -> Iterator[tuple[str, bool]]:
    """Each value that the text states, and whether its sentence casts doubt on it. A question states nothing."""
    for span in sentences(text):
        sentence = span.of(text)
        if (values := cues(sentence)) and not sentence.rstrip().endswith("?"):
            doubt = doubt_in(sentence)
            for value in values:
                yield value.of(sentence), bool(doubt or approximation_before(sentence, value.start))
