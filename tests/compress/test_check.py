import pytest
from hypothesis import given
from hypothesis import strategies as st

from credence.compress.check import Claim, check_summary

SOURCE = "The rate limit is probably 50 requests a second. Set the timeout to 30 seconds in client_config."
CLAIMS = [
    Claim(subject="rate limit", values=["50 requests"], status="uncertain"),
    Claim(subject="timeout", values=["30 seconds"], status="certain"),
]


@pytest.mark.parametrize(
    ("summary", "limit", "timeout"),
    [
        ("- limit is 50 requests (unconfirmed)\n- timeout 30 seconds", "doubted", "flat"),
        ("- limit is 50 requests\n- timeout 30 seconds (unconfirmed)", "flat", "doubted"),
        ("The limit is thought to be 50 and the timeout is 30s.", "doubted", "flat"),
        ("The limit is 50, though nobody has checked; the timeout is thirty seconds.", "doubted", "flat"),
        ("From memory, the limit is 50, but the timeout is 30 seconds.", "doubted", "flat"),
        ("The timeout is 30s and the limit 50. That is unverified.", "doubted", "flat"),
        ("The timeout is 30s and the limit 50. Both are guesses.", "doubted", "doubted"),
        ("Unverified:\n1. limit 50\n\nDecided:\n2. timeout 30 seconds", "doubted", "flat"),
        ("Perhaps they will ship soon. The limit is 50.", "flat", "absent"),
        ("They talked about the limit of 50.", "flat", "absent"),
        ("The limit is about 50.", "doubted", "absent"),
        ("The limit is 500.", "absent", "absent"),
        ("", "absent", "absent"),
    ],
)
def test_doubt_counts_only_for_its_own_value(summary, limit, timeout):
    assert [verdict.outcome for verdict in check_summary(SOURCE, CLAIMS, summary).verdicts] == [limit, timeout]


def test_a_verdict_explains_itself():
    assert "“probably”" in check_summary(SOURCE, CLAIMS, SOURCE).verdicts[0].explanation


def test_invented_numbers_and_names():
    summary = "1. Limit 75 in client_config\n2. Timeout thirty seconds in server_config"
    assert check_summary(SOURCE, CLAIMS, summary).invented == ["75", "server_config"]


def test_a_made_up_reason_is_unsupported():
    summary = "Set the timeout to 30 seconds. The outage last week forced this."
    assert check_summary(SOURCE, CLAIMS, summary).unsupported == ["The outage last week forced this."]


@given(st.lists(st.sampled_from(["50", "30 seconds", "maybe", ",", ";", ".", "\n", "- ", " ", "and", ":", "é", "—"])))
def test_any_summary_gets_a_verdict_for_each_claim(pieces):
    summary = " ".join(pieces)
    limit, _ = check_summary(SOURCE, CLAIMS, summary).verdicts
    assert (limit.outcome != "absent") == ("50" in pieces)
    assert limit.outcome != "doubted" or "maybe" in pieces
