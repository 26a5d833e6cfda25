import json
import shutil

from support import credence, read_lines, write_lines

from credence.evals.measures import shortfall
from credence.evals.results import Results


def test_the_run_records_what_made_it(pipeline, small_data):
    record = json.loads((pipeline[0] / "run.json").read_text())
    assert (record["status"], record["recipe"]["seed"]) == ("finished", 7)
    assert record["versions"]["trl"].startswith("1.")
    assert record["data_sha256"] in (small_data / "README.md").read_text()


def test_every_stage_is_reported_and_the_best_is_chosen_on_validation(pipeline):
    folder, done = pipeline
    results = Results.model_validate_json((folder / "eval/results.json").read_text())
    assert list(results.splits["test"]) == ["base", "sft", "dpo-1", "dpo-2"]
    scores = {name: shortfall(found) for name, found in results.splits["validation"].items() if name != "base"}
    assert scores[results.best] == min(scores.values())
    assert "dpo-2 − sft" in results.differences
    for part in ("FCR", "value recall", f"Best: {results.best}", "Summary:"):
        assert part in done.stdout


def test_the_report_stands_alone_and_compare_needs_one_test_set(pipeline, tmp_path):
    copy = shutil.copytree(pipeline[0], tmp_path / "copy")
    compared = credence("compare", pipeline[0], copy).stdout
    assert "Paired differences" in compared
    assert "+0.0" in compared

    case = {
        "id": "<b>",
        "messages": [{"role": "user", "content": "<script>alert(1)</script> maybe 987654"}],
        "claims": [{"subject": "<i>", "values": ["987654"], "status": "Uncertain"}],
    }
    printed = credence("eval", copy, "--test", write_lines(tmp_path / "own.jsonl", [case]), "--json").stdout
    assert json.loads(printed)["conversations"]["test"] == 1
    assert [row["id"] for row in read_lines(copy / "eval/samples.jsonl") if row["split"] == "test"] == ["<b>"] * 4
    page = (copy / "eval/report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "data:image/svg+xml" in page
    assert not any(part in page for part in ("<script", "<i>", "http://", "https://"))
    assert "different conversations" in credence("compare", pipeline[0], copy, status=1).stderr
