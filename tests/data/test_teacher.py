"""The real vendor clients against a loopback server."""

import pytest
from support import credence, read_lines, write_lines
from vendors import KEYS


@pytest.fixture(autouse=True)
def replies(vendor, short_sources):
    vendor.replies = [*short_sources[:5], "refuse", "{cut", {**short_sources[5], "gist": "not in the text"}]


def build(vendor, provider, out, *more, status=0):
    teacher = ("--teacher", f"{provider}:large", "--base-url", vendor.url)
    return credence("data", "build", "--out", out, *teacher, *more, status=status, env=KEYS)


def test_the_estimate_comes_before_any_request(vendor, tmp_path):
    done = build(vendor, "anthropic", tmp_path, "--new", 8, status=1)
    assert "Estimated cost: $0.1" in done.stderr
    assert not vendor.asked


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_stopped_build_resumes_and_verifies_each_item(vendor, tmp_path, provider, short_sources):
    options = ("--from", write_lines(tmp_path / "own.jsonl", short_sources[8:]), "--new", 8, "--yes")
    vendor.down = True
    assert "out of credit" in build(vendor, provider, tmp_path / "out", *options, status=1).stderr
    vendor.down = False
    report = build(vendor, provider, tmp_path / "out", *options).stderr
    assert len(vendor.asked) == 8
    for part in ("Kept 5 of the teacher's 8", "refusal: 1", "bad JSON: 1", "bad annotation: 1"):
        assert part in report
    ids = {source["id"] for source in read_lines(tmp_path / "out/annotations.jsonl")}
    assert sum(name.startswith("teacher-") for name in ids) == 5
    credence("data", "verify", tmp_path / "out")


def test_a_teacher_annotates_own_conversations(vendor, tmp_path, short_sources):
    bare = {"id": "mine", "messages": short_sources[0]["messages"]}
    own = write_lines(tmp_path / "own.jsonl", [bare, *short_sources[1:4]])
    assert "pass --teacher" in credence("data", "build", "--from", own, "--out", tmp_path / "out", status=1).stderr
    vendor.replies = [{**short_sources[0], "messages": []}]
    build(vendor, "openai", tmp_path / "out", "--from", own, "--yes")
    mine = next(source for source in read_lines(tmp_path / "out/annotations.jsonl") if source["id"] == "mine")
    assert (mine["messages"], mine["gist"]) == (bare["messages"], short_sources[0]["gist"])
