import json

import pytest
from safetensors.torch import load_file
from support import credence, killed_at_step_3

from credence.errors import CredenceError
from credence.training.recipe import load_recipe, shipped_recipes
from credence.training.train import train

EVERY_STEP = ["sft.save_steps=1", "dpo.save_steps=1"]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.fixture(scope="module")
def recipe(tiny_recipe):
    return load_recipe(str(tiny_recipe), EVERY_STEP)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, recipe, small_data):
    return train(recipe, tmp_path_factory.mktemp("unbroken"), small_data)


@pytest.mark.parametrize(
    ("stage", "method", "resumes_from"),
    [("sft", "training_step", 3), ("dpo", "training_step", 3), ("dpo", "_save_optimizer_and_scheduler", 2)],
)
def test_a_killed_run_resumes_to_the_same_result(
    stage, method, resumes_from, unbroken, tiny_recipe, small_data, tmp_path
):
    command = ["train", tiny_recipe, "--data", small_data, "--out", tmp_path, *(f"--set={s}" for s in EVERY_STEP)]
    killed_at_step_3(stage, method, *command)
    assert f"Resuming {stage.upper()} from checkpoint-{resumes_from}" in credence(*command).stderr
    record = json.loads((tmp_path / "run.json").read_text())
    for name, expected in unbroken.record.stages.items():
        assert len(expected.losses) == 6
        assert record["stages"][name]["losses"] == expected.losses
    for name in ("sft", "dpo-1", "dpo-2"):
        resumed, whole = (
            load_file(f / f"adapters/{name}/adapter_model.safetensors") for f in (tmp_path, unbroken.folder)
        )
        assert all(resumed[key].equal(whole[key]) for key in whole)


def test_dpo_starts_from_sft_as_its_reference(unbroken):
    assert unbroken.record.stages["dpo"].losses[0] > 0.69
    sft, dpo = (load_file(unbroken.adapter(name) / "adapter_model.safetensors") for name in ("sft", "dpo-2"))
    assert 0 < max((sft[key] - dpo[key]).abs().max() for key in sft) < 0.002


def test_a_finished_run_is_never_overwritten_unasked(recipe, small_data, tmp_path):
    run = train(recipe, tmp_path, small_data)
    before, other = snapshot(tmp_path), recipe.model_copy(update={"seed": 8})
    train(recipe, tmp_path, small_data)
    with pytest.raises(CredenceError, match="another recipe"):
        train(other, tmp_path, small_data)
    assert snapshot(tmp_path) == before
    (tmp_path / "notes.txt").write_text("mine")
    assert (
        train(other, tmp_path, run.data, overwrite=True).record.stages["sft"].losses != run.record.stages["sft"].losses
    )
    assert (tmp_path / "notes.txt").exists()


def test_a_folder_of_other_files_is_refused(recipe, small_data, tmp_path):
    (tmp_path / "data").mkdir()
    with pytest.raises(CredenceError, match="not a run folder"):
        train(recipe, tmp_path, small_data, overwrite=True)


def test_a_non_finite_loss_stops_the_run_and_nothing_is_chosen(tiny_recipe, small_data, tmp_path):
    done = credence(
        "pipeline", tiny_recipe, "--data", small_data, "--out", tmp_path, "--set=dpo.learning_rate=1e38", status=1
    )
    assert "non-finite" in done.stderr
    assert "learning rate 1e+38" in done.stderr
    assert "nothing in it can be chosen" in credence("eval", tmp_path, status=1).stderr
    assert not (tmp_path / "eval").exists()
    assert "failed" in credence("publish", tmp_path, "me/doubt", "--dry-run", status=1).stderr


@pytest.mark.parametrize("name", shipped_recipes())
def test_every_shipped_recipe_trains(name, tiny_models, small_data, tmp_path):
    smaller = [f"model_name_or_path={tiny_models['phi']}", "sft.max_examples=8", "dpo.max_examples=4"]
    recipe = load_recipe(name, smaller)
    assert len(train(recipe, tmp_path, small_data).adapter_names()) == 1 + recipe.dpo.trainer_fields["num_train_epochs"]


@pytest.mark.parametrize(
    ("override", "error"),
    [
        ("dpo.betta=1", "dpo.betta is not a field"),
        ("dpo.beta=high", "dpo.beta: Input should be a valid number"),
        ("lora_rank=8", "lora_rank"),
        ("dpo.max_length=9", "set by Credence"),
        ("seed", "write field=value"),
        ("seed=[", "not valid YAML"),
    ],
)
def test_a_bad_override_is_refused_before_anything_is_written(override, error, tiny_recipe, tmp_path):
    with pytest.raises(CredenceError, match=error):
        train(load_recipe(str(tiny_recipe), [override]), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_benchmark_compares_with_stock_trl(tiny_recipe):
    result = json.loads(
        credence("bench", "train", tiny_recipe, "--pairs", 2, "--rounds", 1, "--set=dataset_size=30", "--json").stdout
    )
    assert result["max_loss_difference"] <= 1e-3
    seconds = result["seconds_per_pair"]
    assert result["speedup"] == pytest.approx(seconds["stock"] / seconds["credence"])
    assert 0 < result["peak_memory_mb"]["credence"] <= result["peak_memory_mb"]["stock"]
