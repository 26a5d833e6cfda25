import json
import shutil
import subprocess
import sys

import pytest
from support import ROOT, ghost, read_lines, write_lines

from credence.errors import CredenceError
from credence.ghost import classify, classify_all

GHOST = "The courier's API takes 35 parcels per batch."
LOG = "".join(f"2026-03-04 10:15:07 INFO request {n} to /orders took {n % 97} ms\n" for n in range(17_000))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("iirc their queue keeps messages for 6 days", "hedged"),
        (GHOST, "ghost"),
        ("Set the retry limit to 4.", "settled"),
        ("could you maybe tidy up the imports?", "none"),
    ],
)
def test_each_label(text, label):
    found = classify(text)
    assert found.label == label
    assert (found.score > 0.5) == found.tracked


def test_the_command_takes_an_argument_or_stdin():
    printed = ghost(GHOST).stdout
    assert printed.startswith("ghost 0.9") or printed.startswith("ghost 1.0")
    assert "values: 35 parcels" in printed
    assert ghost(stdin=f"\ufeff{GHOST}\r\n").stdout == printed
    assert json.loads(ghost("--json", f"- {GHOST}").stdout)["values"] == ["35 parcels"]
    assert "no such option: --jsnl" in ghost("--jsnl", "file", status=1).stderr


def test_jsonl_answers_in_order_and_as_for_one_text(tmp_path):
    rows = [*read_lines(ROOT / "data/remarks/validation/apart.jsonl")[:40], {"id": 7, "text": ""}]
    printed = ghost("--jsonl", write_lines(tmp_path / "remarks.jsonl", rows)).stdout
    alone = [(row["id"], classify(row["text"])) for row in rows]
    expected = [{"id": name, "label": found.label, "score": round(found.score, 4)} for name, found in alone]
    assert list(map(json.loads, printed.splitlines())) == expected


def test_a_bad_line_is_named(tmp_path):
    done = ghost("--jsonl", write_lines(tmp_path / "bad.jsonl", [{"id": 1, "text": "a"}, {"id": 2}]), status=1)
    assert "bad.jsonl, line 2: text" in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "🎉🎉",
        "[SEP]",
        "hi \ud83d",
        "for (int i = 0; i < 50; i++) { total += i; }",
        "Bitte setze das Limit auf 50.",
        LOG,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_nothing_to_track(text):
    assert not classify(text).tracked


@pytest.mark.parametrize("around", ["Please tidy up the helper functions.\n" * 300, LOG], ids=["prose", "log"])
def test_a_claim_is_found_anywhere_in_a_long_text(around):
    for found in classify_all([f"{GHOST}\n{around}", f"{around}{GHOST}\n{around}", around + GHOST]):
        assert found.label == "ghost"
        assert "35 parcels" in found.values


def test_text_past_the_limit_is_refused():
    with pytest.raises(CredenceError, match="limit of 16,000,000"):
        classify("a" * 16_000_001)


def test_switched_off_the_probe_works_alone():
    assert ghost("the limit is probably 50", setting="off").stdout == "hedged 1.00  values: 50\n"
    assert ghost(GHOST, setting="OFF").stdout == "none 0.00\n"


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json", "settings.json"])
def test_a_damaged_model_is_an_error_that_names_the_file(tmp_path, name):
    own = shutil.copytree(ROOT / "models/ghost", tmp_path / "own")
    content = bytearray((own / name).read_bytes())
    content[len(content) // 2 if name != "settings.json" else 0] ^= 1
    (own / name).write_bytes(content)
    assert str(own / name) in ghost(GHOST, setting=own, status=1).stderr
    (own / name).unlink()
    assert name in ghost(GHOST, setting=own, status=1).stderr


def test_it_runs_without_torch_and_the_models_are_small():
    code = "import sys, credence.ghost as g; g.classify('hello'); print({'torch', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    for folder, limit in (("ghost", 25e6), ("values", 50e6)):
        assert sum(path.stat().st_size for path in (ROOT / "models" / folder).iterdir()) <= limit
        assert b"site-packages" not in (ROOT / "models" / folder / "model.onnx").read_bytes()


def test_onnxruntime_telemetry_never_starts(tmp_path):
    """If it did, it would leave a device id in the home folder."""
    code = "import credence.ghost as g; g.classify('hello')"
    subprocess.run([sys.executable, "-c", code], env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())
