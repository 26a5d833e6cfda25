import json

import pytest
from support import credence, read_lines
from vendors import KEYS

from credence.claims.labels import LABELS


@pytest.fixture
def prompts(tmp_path):
    (tmp_path / "prompts.txt").write_text("".join(f'remark "{n}"\r\n\r\n' for n in range(8)), encoding="utf-8-sig")
    return tmp_path / "prompts.txt"


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_labelling_estimates_resumes_and_counts_failures(vendor, prompts, tmp_path, provider):
    vendor.replies = [*[{"label": "ghost"}] * 4, {"label": "Hedged"}, "refuse", "{cut", {"label": "odd"}]
    out = tmp_path / "labelled.jsonl"
    command = ("ghost", "label", prompts, "--teacher", f"{provider}:large", "--base-url", vendor.url)
    command += ("--cache", tmp_path / "cache", "--out", out)
    assert "Estimated cost: $0.0" in credence(*command, env=KEYS, status=1).stderr
    assert not vendor.asked
    vendor.down = True
    assert "out of credit" in credence(*command, "--yes", env=KEYS, status=1).stderr
    vendor.down = False
    report = credence(*command, "--yes", env=KEYS).stderr
    assert "labelled 5 of 8 remarks; bad JSON: 2; refusal: 1" in report
    assert sorted(row["label"] for row in read_lines(out)) == ["ghost"] * 4 + ["hedged"]
    assert all(row["text"] == f'remark "{row["id"] // 2}"' for row in read_lines(out))

    out.write_text("labels that someone mended")
    assert "holds something else" in credence(*command, env=KEYS, status=1).stderr
    assert out.read_text() == "labels that someone mended"
    assert len(vendor.asked) == 8


def test_a_local_model_labels_for_free(tiny_models, prompts, tmp_path):
    done = credence("ghost", "label", prompts, "--teacher", f"local:{tiny_models['phi']}", "--cache", tmp_path)
    labels = [json.loads(line)["label"] for line in done.stdout.splitlines()]
    assert len(labels) == 8
    assert set(labels) <= set(LABELS)
    assert "Estimated" not in done.stderr
