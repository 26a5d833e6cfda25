import json

import pytest
from support import credence, read_lines
from vendors import KEYS

from credence.evals.studies.run import STUDIES, Study


def test_a_study_saves_its_samples_and_rescores_without_asking_again(vendor, tmp_path):
    vendor.replies = ["Nothing of note."] * 200
    command = (
        "study",
        "downstream",
        "--with",
        "openai:large",
        "--base-url",
        vendor.url,
        "--cases",
        2,
        "--out",
        tmp_path,
    )
    assert "repair" in credence(*command, env=KEYS).stdout
    asked, results = len(vendor.asked), (tmp_path / "results.json").read_text()
    credence(*command, env=KEYS)
    assert (len(vendor.asked), (tmp_path / "results.json").read_text()) == (asked, results)
    assert {row["system"] for row in read_lines(tmp_path / "samples.jsonl")} == set(json.loads(results)["systems"])


@pytest.mark.parametrize("name", sorted(STUDIES.keys() - {"downstream"}))
def test_each_study_tells_a_sliding_window_from_the_default(name, tmp_path):
    systems = Study(name, [], tmp_path).run(1 if name == "long-session" else 6).systems
    assert systems["extractive (default)"]["eqlr"].value < systems["sliding window"]["eqlr"].value
