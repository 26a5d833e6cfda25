import json
import os
import shutil

import pytest
from support import ROOT, credence, ghost, killed_at_step_3, read_lines, write_lines
from vendors import KEYS

from credence.data.corpus import corpus_files, read_cases
from credence.data.remarks import read_remarks, wording
from credence.training.ghost.recipe import load_ghost_recipe
from credence.training.recipe import shipped_recipes


def test_the_pipeline_trains_a_classifier_that_the_setting_can_use(pipeline):
    folder = pipeline[0] / "ghost"
    record = json.loads((folder / "ghost.json").read_text())
    assert list(record["validation"]) == ["teacher", "student", "int8"]
    assert record["validation"]["int8"]["false alarms"] <= 0.02
    assert record["validation"]["int8"]["recall"] > 0.2
    assert "CREDENCE_GHOST=" in pipeline[1].stdout
    text = "I think the limit is 50"
    assert ghost("--json", text, setting=folder / "model").stdout != ghost("--json", text).stdout


def test_a_model_is_never_replaced_unasked_or_by_a_bad_export(pipeline, tiny_ghost_recipe, tmp_path):
    folder = shutil.copytree(pipeline[0] / "ghost", tmp_path / "run")
    before, command = (folder / "model/model.onnx").read_bytes(), ("ghost", "train", tiny_ghost_recipe, "--out", folder)
    assert "already trained" in credence(*command).stderr
    strict = (*command, "--set", "min_export_agreement=1")
    assert "another recipe or data" in credence(*strict, status=1).stderr
    refused = credence(*strict, "--overwrite", status=1).stderr
    assert "agrees with the torch model on only" in refused
    assert "Student:" not in refused  # The trained encoders are reused.
    assert (folder / "model/model.onnx").read_bytes() == before


def test_a_killed_run_carries_on(tiny_ghost_recipe, tmp_path):
    small = load_ghost_recipe(str(tiny_ghost_recipe), []).teacher.model_name_or_path
    settings = (f"student.model_name_or_path={small}", "student.save_steps=1", "teacher=null", "min_export_agreement=0")
    command = ("ghost", "train", tiny_ghost_recipe, "--out", tmp_path, *(f"--set={one}" for one in settings))
    killed_at_step_3("checkpoints", "training_step", *command)
    assert not (tmp_path / "model").exists()
    assert "Resuming the student from checkpoint-3" in credence(*command).stderr
    assert ghost("the limit is 50", setting=tmp_path / "model").stdout


def test_a_tagger_trains_on_own_conversations(tiny_ghost_recipe, tmp_path):
    options = ("--set", "kind=values", "--set", "teacher=null", "--set", "max_examples=150", "--out", tmp_path)
    credence("ghost", "train", tiny_ghost_recipe, "--from", ROOT / "data/exchanges/software.jsonl", *options)
    assert json.loads((tmp_path / "ghost.json").read_text())["validation"]["int8"]["values found"] > 0.5
    env = {**os.environ, "CREDENCE_GHOST": str(tmp_path / "model")}
    assert "30" in credence("ghost", "values", stdin="User: the timeout is 30 seconds", env=env).stdout


def test_too_few_remarks_is_said(tiny_ghost_recipe, tmp_path):
    few = write_lines(tmp_path / "few.jsonl", read_lines(ROOT / "data/remarks/systems.jsonl")[:5])
    done = credence("ghost", "train", tiny_ghost_recipe, "--from", few, "--out", tmp_path / "run", status=1)
    assert "too few" in done.stderr
    assert not (tmp_path / "run").exists()


def test_eval_sets_the_model_beside_the_baselines_and_a_teacher(vendor, tmp_path):
    rows = read_lines(ROOT / "data/remarks/validation/apart.jsonl")[:40]
    cases = read_lines(ROOT / "data/exchanges/validation/apart.jsonl")[:10]
    vendor.replies = [{"label": "ghost"}] * 40
    teacher = ("--teacher", "anthropic:large", "--base-url", vendor.url, "--cache", tmp_path / "cache", "--yes")
    files = (write_lines(tmp_path / "r.jsonl", rows), "--conversations", write_lines(tmp_path / "c.jsonl", cases))
    printed = credence("ghost", "eval", *files, *teacher, "--out", tmp_path, env=KEYS).stdout
    for part in ("tf-idf", "probe", "calibration error", "True label", "judged rightly", "the teacher $0.8"):
        assert part in printed
    results = json.loads((tmp_path / "results.json").read_text())
    (found,) = results["remarks"].values()
    ghosts = sum(row["label"] == "ghost" for row in rows)
    assert sum(found["confusion"]["ghost"].values()) == ghosts
    assert found["systems"]["model"]["ghost: recall"]["value"] == found["confusion"]["ghost"]["ghost"] / ghosts
    assert results["teacher"]["agreement"]["with the file, four labels"]["value"] == ghosts / 40
    assert (tmp_path / "reliability.png").stat().st_size > 1000


@pytest.mark.parametrize("name", shipped_recipes("training/ghost"))
def test_shipped_recipes_load(name):
    assert load_ghost_recipe(name, ["student.learning_rate=3e-4"]).student.learning_rate == 3e-4


def test_no_test_case_is_trained_or_tuned_on():
    remarks, exchanges = ROOT / "data/remarks", ROOT / "data/exchanges"
    used = [*read_remarks([remarks, remarks / "validation"])]
    used += read_cases([*corpus_files(), exchanges, exchanges / "validation"])
    tested = [*read_remarks([ROOT / "evals/remarks"]), *read_cases([ROOT / "evals/conversations"])]
    assert not {wording(one.text) for one in used} & {wording(one.text) for one in tested}
