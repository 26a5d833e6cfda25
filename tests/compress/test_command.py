import json

from support import ROOT, credence, read_lines, write_lines

from credence.compress.format import readable


def test_the_shipped_adapter_keeps_doubt():
    summary = credence("compress", "--no-repair", stdin=(ROOT / "data/example.txt").read_text()).stdout
    in_doubt = {word: line.endswith("(unconfirmed)") for line in summary.splitlines() for word in line.split()}
    assert [in_doubt[value] for value in ("50", "1,240", "300", "10")] == [True, False, True, False]


def test_jsonl_keeps_ids_and_order(tmp_path, pipeline, small_data):
    by_id = {source["id"]: source for source in reversed(read_lines(small_data / "annotations.jsonl"))}
    taught = read_lines(small_data / "train.jsonl")[:12]
    chats = write_lines(tmp_path / "chats.jsonl", [by_id[row["source"]] for row in taught])
    done = credence("compress", "--no-repair", "--jsonl", chats, "--adapter", pipeline[0] / "adapters/sft")
    printed = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["id"] for row in printed] == [row["source"] for row in taught]
    assert sum(row["summary"] == readable(triple["chosen"]) for row, triple in zip(printed, taught, strict=True)) >= 6
    # The model's padding is its end token, and still every summary stops by itself.
    assert "token cap" not in done.stderr


def test_a_bad_line_is_named_and_nothing_is_printed(tmp_path):
    chats = write_lines(
        tmp_path / "chats.jsonl", [{"id": 1, "messages": [{"role": "user", "content": "a"}]}, {"id": 2}]
    )
    done = credence("compress", "--jsonl", chats, status=1)
    assert f"{chats}, line 2: messages" in done.stderr
    assert not done.stdout


def test_a_missing_file_is_named(tmp_path):
    assert "gone.txt: No such file" in credence("compress", tmp_path / "gone.txt", status=1).stderr
