import pytest
from hypothesis import given
from hypothesis import strategies as st

from credence.claims.sentences import clauses, sentences
from credence.claims.values import numbers, states, tokens


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("5,000", "up to 5k rows"),
        ("5000", "LIMIT = 5_000"),
        ("12 months", "a twelve-month term"),
        ("2 million", "2M users"),
        ("30 seconds", "after 30s"),
        ("15%", "15 percent"),
        ("$1,850.00", "paid 1850"),
        ("2.10.3", "firmware v2.10.3."),
        ("21", "twenty-one days"),
    ],
)
def test_spellings_of_one_value(value, text):
    assert states([value], text)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("50", "500"),
        ("50", "1.50"),
        ("500", "1,500"),
        ("2.10", "2.10.3"),
        ("3 days", "3 weeks"),
        ("5m", "5M"),
        ("$", "$"),
    ],
)
def test_different_values(value, text):
    assert not states([value], text)


def test_sentences_do_not_end_at_decimals_or_abbreviations():
    text = "Use e.g. v2.5 here. It costs $1.50!\nnext line"
    assert [span.of(text) for span in sentences(text)] == ["Use e.g. v2.5 here.", "It costs $1.50!", "next line"]


@given(st.integers(0, 10**12))
def test_grouping_does_not_change_a_number(number):
    assert numbers(f"{number:,}") == numbers(f"{number:_}") == {str(number)}


@given(st.text() | st.text("12,. kM\n;-and"))
def test_spans_are_ordered_and_lose_no_word(text):
    whole = sentences(text)
    for spans in ([token.span for token in tokens(text)], whole, [c for s in whole for c in clauses(text, s)]):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
    kept = "".join(span.of(text) for span in whole)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))
