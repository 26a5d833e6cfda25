import shutil
import subprocess
import sys
from collections import defaultdict
from random import Random

import pytest
from support import ROOT, credence, read_lines, write_lines

from credence.claims.values import numbers
from credence.compress.format import claim_lines
from credence.data.corpus import Source, corpus_files, read_sources
from credence.data.faults import FAULTS
from credence.data.mistakes import mistakes
from credence.data.variation import vary_values

SPLITS = ("train", "validation", "test")


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    credence("data", "build", "--n", 5000, "--seed", 7, "--out", folder)
    return folder


@pytest.fixture(scope="module")
def rows(full):
    return [{**row, "split": split} for split in SPLITS for row in read_lines(full / f"{split}.jsonl")]


def test_the_corpus_is_large_varied_and_apart_from_the_test_cases():
    sources, unannotated = read_sources(corpus_files())
    assert len({source.text for source in sources}) >= 1500
    assert not unannotated
    assert any(not source.claims for source in sources)
    assert max(len(source.text.split()) for source in sources) >= 1000
    said = {message.content for source in sources for message in source.messages if len(message.content) > 80}
    for path in (ROOT / "evals/conversations").glob("*.jsonl"):
        assert not said & {message["content"] for case in read_lines(path) for message in case["messages"]}


def test_triples_are_distinct_and_sources_stay_in_one_split(rows):
    assert len({(row["prompt"], row["chosen"], row["rejected"]) for row in rows}) == len(rows) == 5000
    assert len({row["source"] for row in rows}) == len({(row["source"], row["split"]) for row in rows}) >= 1000
    assert {row["fault"] for row in rows} == set(FAULTS)


@pytest.mark.parametrize("length", [len, lambda text: len(text.split())])
def test_length_does_not_tell_the_sides_apart(rows, length):
    assert 0.4 <= sum(length(row["chosen"]) > length(row["rejected"]) for row in rows) / len(rows) <= 0.6


def test_chosen_quotes_its_prompt_and_statuses_vary(rows):
    doubts = defaultdict(set)
    for row in rows:
        lines = claim_lines(row["chosen"])
        assert all(line.quote in row["prompt"] for line in lines)
        doubts[row["source"]].add(sum(line.in_doubt for line in lines))
    assert sum(len(counts) > 1 for counts in doubts.values()) > 500


def test_the_same_seed_gives_the_same_bytes_without_torch(tmp_path, full):
    script = "import sys; sys.modules['torch'] = None; from credence.cli import main; main()"
    subprocess.run([sys.executable, "-c", script, "data", "build", "--out", tmp_path], check=True)
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == {p.name: p.read_bytes() for p in full.iterdir()}


def test_datasets_loads_the_folder(full, tmp_path):
    from datasets import load_dataset

    loaded = load_dataset(str(full), cache_dir=tmp_path)
    assert sum(loaded[split].num_rows for split in SPLITS) == 5000
    assert loaded["train"].column_names == ["prompt", "chosen", "rejected", "source", "fault"]


def test_verify_passes_a_built_set(full):
    assert "0 of 5000" in credence("data", "verify", full).stdout


@pytest.mark.parametrize(
    ("finding", "spoil"),
    [
        ("duplicates", lambda train, test: [*train, train[0]]),
        ("leaks between splits", lambda train, test: [*train, {**test[0], "source": "renamed"}]),
        ("chosen is the longer", lambda train, test: [{**row, "rejected": " short"} for row in train]),
        ("faults", lambda train, test: [{**row, "fault": "false_doubt"} for row in train]),
        (
            "fail the check",
            lambda train, test: [{**r, "chosen": r["rejected"], "rejected": r["chosen"]} for r in train],
        ),
    ],
)
def test_verify_fails_a_bad_set(tmp_path, small_data, finding, spoil):
    bad = shutil.copytree(small_data, tmp_path / "bad")
    write_lines(bad / "train.jsonl", spoil(read_lines(bad / "train.jsonl"), read_lines(bad / "test.jsonl")))
    assert f"BAD  {finding}" in credence("data", "verify", bad, "--sample", 500, status=1).stdout


def test_own_conversations_need_only_claims(tmp_path, short_sources):
    def bare(source):
        claims = [{key: claim[key] for key in ("subject", "values", "status")} for claim in source["claims"]]
        return {"id": source["id"], "messages": source["messages"], "claims": claims}

    own = write_lines(tmp_path / "own.jsonl", map(bare, short_sources))
    assert "14 conversations lack a gist" in credence("data", "build", "--from", own, "--out", tmp_path / "out").stderr
    credence("data", "verify", tmp_path / "out")


def test_a_quote_that_is_not_in_the_conversation_is_refused(tmp_path, short_sources):
    own = write_lines(tmp_path / "own.jsonl", [short_sources[0], {**short_sources[1], "gist": "made up"}])
    assert (
        "own.jsonl, line 2: “made up”" in credence("data", "build", "--from", own, "--out", tmp_path, status=1).stderr
    )


def test_other_files_are_not_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    credence("data", "build", "--out", tmp_path, status=1)
    assert (tmp_path / "README.md").read_text() == "mine"


PROGRESS = Source(
    id="p",
    messages=[
        {"role": "user", "content": "Migrating. We did 30 of 40 tables on Postgres 15. Each takes maybe 9 hours."}
    ],
    gist="Migrating",
    claims=[
        {"subject": "done", "values": ["30 of 40"], "status": "certain", "quote": "We did 30 of 40 tables"},
        {"subject": "version", "values": ["15"], "status": "certain", "quote": "Postgres 15"},
        {
            "subject": "time",
            "values": ["9 hours", "nine hours"],
            "status": "uncertain",
            "quote": "Each takes maybe 9 hours",
        },
    ],
)


def test_varied_values_keep_their_order_and_names_stay():
    varied = [vary_values(PROGRESS, Random(seed)) for seed in range(20)]
    assert len({source.text for source in varied}) > 10
    for source in varied:
        done, total = map(int, source.claims[0].values[0].split(" of "))
        assert done < total
        assert "Postgres 15" in source.text
        assert len(numbers(" ".join(source.claims[2].values))) == 1


def test_each_mistake_of_a_model_is_isolated():
    attempt = "Other words\n1) We did 30 of 40 tables\n2)\n3) takes maybe 9 hours\n- It costs $77"
    right = PROGRESS.summary.completion
    assert {fault: wrong.completion for fault, wrong in mistakes(PROGRESS, attempt)} == {
        "claim_dropped": right.replace("2) Postgres 15", "2)"),
        "doubt_stripped": right.replace(" (unconfirmed)", ""),
        "value_invented": right + "\n- It costs $77",
    }


def test_on_policy_changes_only_rejected_sides(tmp_path, small_data, pipeline):
    own, adapter = small_data / "own.jsonl", pipeline[0] / "adapters/sft"
    credence("data", "build", "--from", own, "--n", 28, "--out", tmp_path, "--on-policy", adapter)
    before, after = (read_lines(folder / "train.jsonl") for folder in (small_data, tmp_path))
    assert [(row["prompt"], row["chosen"]) for row in before] == [(row["prompt"], row["chosen"]) for row in after]
    assert before != after
    credence("data", "verify", tmp_path)
