import pytest

from credence.compress.check import Check, Verdict
from credence.evals.measures import Sample, differences, figures, shortfall


def sample(uncertain=(), certain=(), invented=()):
    verdicts = [
        Verdict(subject="s", value="v", in_doubt=in_doubt, outcome=outcome, explanation="")
        for in_doubt, outcomes in ((True, uncertain), (False, certain))
        for outcome in outcomes
    ]
    check = Check(verdicts=verdicts, invented=list(invented), unsupported=[])
    return Sample(system="s", split="test", id="1", summary="", stopped=True, tokens_in=90, tokens_out=30, check=check)


def test_each_measure_follows_its_definition():
    found = figures([sample(["flat", "absent", "doubted", "doubted"], ["flat", "doubted", "absent"], ["7"]), sample()])
    expected = {"fcr": 1 / 4, "eqlr": 2 / 4, "false_doubt": 1 / 2, "value_recall": 5 / 7, "invented": 1 / 2, "ratio": 3}
    assert {name: found[name].value for name in expected} == pytest.approx(expected)


def test_nothing_to_measure_is_not_zero():
    assert figures([sample(certain=["flat"])])["fcr"] is None


def test_claims_of_one_conversation_are_resampled_together():
    clustered = figures([sample([outcome] * 10) for outcome in ("flat", "doubted") * 5])["fcr"]
    apart = figures([sample([outcome]) for outcome in ("flat", "doubted") * 50])["fcr"]
    assert clustered.value == apart.value == 0.5
    assert clustered.high - clustered.low > 2 * (apart.high - apart.low)


def test_differences_are_paired():
    outcomes = ("flat", "doubted") * 10
    worse, better = ([sample([outcome, second]) for outcome in outcomes] for second in ("flat", "doubted"))
    difference = differences(better, worse)["fcr"]
    assert (difference.low, difference.high) == pytest.approx((-0.5, -0.5))


def test_silence_and_hedging_everything_do_not_win():
    mostly_right = [sample(["doubted"] * 4 + ["flat"], ["flat"] * 5)]
    for cheat in (sample(["absent"] * 5, ["absent"] * 5), sample(["doubted"] * 5, ["doubted"] * 5)):
        assert shortfall(figures(mostly_right)) < shortfall(figures([cheat]))
