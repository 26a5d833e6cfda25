"""The two models' say on a prompt: ghosts, doubt in unusual words, and values that are plain words."""

import re
from collections.abc import Iterator
from functools import partial

from credence.claims.labels import log_odds
from credence.claims.sentences import Span
from credence.claims.stated import is_file_name
from credence.claims.subjects import content_words
from credence.ghost.classifier import judge
from credence.ghost.encoder import softmax
from credence.ghost.model import configured_model
from credence.ghost.values import as_passage, tagged_places
from credence.guard.reading import Sentence

_LEADS_TO_A_VALUE = re.compile(
    r"(?:\b(?:is|are|be|it['’]?s|re|uses?|using|called|named|as|in|on|with|or|by|wants?|expects?|needs?|speaks?|sends?"
    r"|returns?|runs?|only|either|maybe|probably)|[:=]) $",
    re.I,
)
_PASSAGE_CHARACTERS = 400
_WORTH_TAGGING = 0.03
# Chosen on the validation scenarios: weights on log-odds, and what the wording's own doubt is worth.
_TAGGER, _UNTAGGED, _ALONE, _TOGETHER, _DOUBTED, _OWN, _BIAS = 0.5, -1.0, 0.7, 0.3, 4.0, -3.0, -2.0
_log_odds = partial(log_odds, surest=0.98)


def _passages(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    passage, length = list[Sentence](), 0
    for sentence in sentences:
        if passage and length + len(sentence.text) > _PASSAGE_CHARACTERS and not sentence.doubts_another:
            yield passage
            passage, length = [], 0
        passage.append(sentence)
        length += len(sentence.text)
    yield passage


def _text(passage: list[Sentence]) -> str:
    return " ".join(sentence.text for sentence in passage)


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end


def _weigh(sentence: Sentence, tagged: list[Span], doubts: list[tuple[Span, float]], passage_score: float) -> None:
    # A value in plain words is only taken where the sentence has no figure.
    for place in tagged if all(mention.is_name for mention in sentence.mentions) else []:
        is_new = not any(_overlap(place, mention.place) for mention in sentence.mentions)
        if (
            is_new
            and _LEADS_TO_A_VALUE.search(sentence.text, 0, place.start)
            and content_words(text := place.of(sentence.text))
            and not is_file_name(text)
        ):
            sentence.mention(place, is_name=True).doubt = sentence.doubt
    own_score = sentence.score or 0.0
    for mention in sentence.mentions:
        is_tagged, clause = any(_overlap(mention.place, place) for place in tagged), sentence.clause_of(mention.place)
        doubt = next((chance for place, chance in doubts if _overlap(place, mention.place)), 0.5)
        # Its neighbours may hold the doubt, or the evidence.
        by_classifier = _ALONE * _log_odds(own_score) + _TOGETHER * _log_odds(passage_score)
        by_wording = _DOUBTED * bool(mention.doubt) + _OWN * (clause.is_decision or clause.reports_check)
        total = _TAGGER * _log_odds(doubt) + by_classifier + by_wording + _BIAS + _UNTAGGED * (not is_tagged)
        mention.label = "settled" if total < 0 else "hedged" if mention.doubt else "ghost"
    sentence.is_bare_claim = sentence.is_bare_claim and not sentence.mentions and own_score > 0.5


def judge_with_models(sentences: list[Sentence]) -> None:
    passages = [passage for passage in _passages(sentences) if any(one.may_hold_claim for one in passage)]
    classifier = configured_model("classifier")
    scores = [found.score for found in judge(map(_text, passages), classifier)]
    for passage, score in zip(passages, scores, strict=True):
        passage[0].score = score
    alone = [sentence for passage in passages if len(passage) > 1 for sentence in passage]
    for sentence, found in zip(alone, judge([sentence.text for sentence in alone], classifier), strict=True):
        sentence.score = found.score
    doubtful = [
        (passage, score)
        for passage, score in zip(passages, scores, strict=True)
        if any(one.doubt or max(score, one.score or 0) >= _WORTH_TAGGING for one in passage)
    ]
    tagger = configured_model("values") if doubtful else None
    if not tagger:
        return
    read = [as_passage([{"role": "user", "content": _text(passage)}]) for passage, _ in doubtful]
    for (passage, score), words, logits in zip(doubtful, read, tagger.encoder.scores(read), strict=True):
        chances, start = softmax(logits), words.text.index(" ") + 1
        tagged = [place.span for place in tagged_places(words, chances, tagger.settings.threshold)]
        doubts = (chances[:, 1] / (chances[:, 1] + chances[:, 2] + 1e-9)).tolist()
        for sentence in passage:
            whole = Span(start, start + len(sentence.text))
            own = [Span(one.start - start, min(one.end, whole.end) - start) for one in tagged if whole.holds(one)]
            by_word = [
                (Span(word.start - start, word.end - start), doubt)
                for word, doubt in zip(words.units, doubts, strict=True)
                if whole.holds(word)
            ]
            _weigh(sentence, own, by_word, score)
            start = whole.end + 1
