"""What goes wrong with Phi-2 on a T4, on its architecture at a tiny size."""

import gc
import json
import os
import re
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
from support import CREDENCE, ROOT, credence
from transformers import AutoConfig, AutoModelForCausalLM, PhiForCausalLM

from credence.compress.summariser import Summariser
from credence.data.dataset import Triple, read_dataset, read_split
from credence.errors import CredenceError
from credence.llm import hardware
from credence.llm.loading import load_base
from credence.llm.local import LocalModel
from credence.training import setup
from credence.training.check import check_recipe
from credence.training.export import export
from credence.training.recipe import load_recipe
from credence.training.run import Run
from credence.training.train import train
from credence.training.trainers import PreferenceTrainer, build_trainer


@pytest.fixture(scope="module")
def small(tiny_models):
    steps = [
        f"{stage}.{field}" for stage in ("sft", "dpo") for field in ("max_examples=8", "gradient_accumulation_steps=2")
    ]
    return [f"model_name_or_path={tiny_models['phi']}", *steps, "dpo.learning_rate=1e-3"]


def dpo_trainer(recipe, triples, tokenizer, folder):
    config = setup.trainer_config(recipe, "dpo", folder)
    return build_trainer(recipe, "dpo", setup.trainable_model(recipe), config, tokenizer, triples)


def test_the_shipped_shape_is_phi_2s():
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(ROOT / "training/phi-2.json"))
    assert model.num_parameters() == 2_779_683_840


@pytest.mark.parametrize(
    ("major", "gigabytes", "dtype", "recipe"),
    [(7, 15.8, "float16", "phi2"), (8, 12, "bfloat16", "phi2-4bit"), (7, 6, "float16", "quick")],
)
def test_the_card_decides_precision_and_recipe_and_adapters_stay_fp32(
    major, gigabytes, dtype, recipe, small, small_data, tokenizer, monkeypatch, tmp_path
):
    card = SimpleNamespace(major=major, minor=5, name="card", total_memory=int(gigabytes * 1e9))
    with monkeypatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: True)
        patch.setattr(torch.cuda, "get_device_properties", lambda _: card)
        patch.setattr(setup, "detect_hardware", hardware.detect_hardware.__wrapped__)
        chosen = setup.hardware_for(load_recipe("phi2-4bit"))
        assert (chosen.dtype, setup.recipe_for_this_machine()) == (getattr(torch, dtype), recipe)
    qlora = load_recipe("phi2-4bit", [*small, f"dtype={dtype}"])
    trainer = dpo_trainer(qlora, read_split(small_data, "train")[:2], tokenizer, tmp_path)
    assert trainer.model.is_loaded_in_4bit
    assert (trainer.args.fp16, trainer.args.bf16) == (chosen.trainer_flags["fp16"], chosen.trainer_flags["bf16"])
    assert {weight.dtype for name, weight in trainer.model.named_parameters() if "lora" in name} == {torch.float32}


@pytest.mark.parametrize("prompt_tokens", [8, 2000])
def test_scores_that_overflow_fp16_stay_finite_and_masked(prompt_tokens, tiny_models, small, tokenizer, tmp_path):
    model = AutoModelForCausalLM.from_pretrained(tiny_models["phi"], attn_implementation="eager", dtype=torch.float16)
    for name, weight in model.named_parameters():
        if re.search("[qk]_proj.weight", name):
            weight.data *= 400
    model.save_pretrained(tmp_path / "inflated")
    assert not model(torch.arange(30)[None]).logits.isfinite().all()
    recipe = load_recipe("phi2", [*small, f"model_name_or_path={tmp_path / 'inflated'}", "dtype=float16"])
    pair = {"prompt": "~" * prompt_tokens, "rejected": " Other words", "source": "s", "fault": "claim_dropped"}
    triples = [Triple(**pair, chosen=chosen) for chosen in (" Plan\n- 50 a second", " More\n- 70 a minute")]
    scored = dpo_trainer(recipe, triples, tokenizer, tmp_path).train_dataset
    assert torch.tensor([*scored["ref_chosen_logps"], *scored["ref_rejected_logps"]]).isfinite().all()
    # The rejected side cannot see the chosen one.
    assert scored["ref_rejected_logps"][0] == pytest.approx(scored["ref_rejected_logps"][1], abs=0.05)


def test_generation_under_sdpa_is_as_transformers_own(tiny_models, monkeypatch):
    monkeypatch.setattr("credence.llm.local.load_base", lambda name, _: load_base(name, torch.float32, stock=True))
    monkeypatch.setattr("credence.llm.local._CACHE_BYTES", 60_000)
    ours, prompts = LocalModel(str(tiny_models["phi"])), [list(range(5, 5 + length)) for length in (9, 4, 14, 6)]
    stock = AutoModelForCausalLM.from_pretrained(tiny_models["phi"])
    for ids, written in zip(prompts, ours.generate(prompts, [8] * 4), strict=True):
        expected = stock.generate(torch.tensor([ids]), max_new_tokens=8, do_sample=False)[0, len(ids) :]
        assert written.text == ours.tokenizer.decode(expected, skip_special_tokens=True).strip()


_AS_TORCH_LOADS = """
import os, sys
def report(event, args):
    if event == "import" and args[0] == "torch":
        print(os.environ.get("CUDA_VISIBLE_DEVICES"), flush=True)
        os._exit(0)
sys.addaudithook(report)
"""


@pytest.mark.parametrize(("visible", "chosen"), [({}, "0"), ({"CUDA_VISIBLE_DEVICES": "1,0"}, "1")])
@pytest.mark.parametrize("entry", ["from credence.cli import main; main()", "import credence.training.train"])
def test_one_of_two_gpus_is_chosen_before_torch_loads(visible, chosen, entry):
    env = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES"} | visible
    command = [sys.executable, "-c", _AS_TORCH_LOADS + entry, "train", "phi2"]
    assert subprocess.run(command, env=env, capture_output=True, text=True).stdout.strip() == chosen


@pytest.fixture(scope="module")
def alone(small, small_data, tmp_path_factory):
    return train(load_recipe("phi2", [*small, "dtype=float32"]), tmp_path_factory.mktemp("alone"), small_data)


def test_the_batch_is_as_configured_and_each_epoch_has_an_adapter(alone):
    assert alone.adapter_names() == ["sft", "dpo-1", "dpo-2", "dpo-3"]
    assert [len(stage.losses) for stage in alone.record.stages.values()] == [8 // 2, 3 * 8 // 2]


def test_two_processes_have_the_losses_of_one(alone, small, small_data, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = ["launch", "--config_file", ROOT / "training/accelerate/gpus.yaml", "--main_process_port", port, "-m"]
    options = ["--data", small_data, "--out", tmp_path, *(f"--set={one}" for one in (*small, "dtype=float32"))]
    done = credence(*launch, "credence", "train", "phi2", *options, command=CREDENCE.with_name("accelerate"))
    assert done.stdout.count("Adapters:") == 1
    for name, stage in Run.open(tmp_path).record.stages.items():
        assert stage.losses == pytest.approx(alone.record.stages[name].losses, abs=1e-3)
    assert Run.open(tmp_path).record.status == "finished"


def test_a_run_out_of_time_stops_with_a_checkpoint_and_resumes(alone, small_data, tmp_path):
    for _ in range(6):
        run = train(alone.record.recipe, tmp_path, small_data, hours=0)
    assert (run.record.status, run.adapter_names()) == ("unfinished", ["sft"])
    assert (tmp_path / "checkpoints/dpo/checkpoint-3/whole").exists()
    (tmp_path / "checkpoints/dpo/checkpoint-3/optimizer.pt").write_bytes(b"cut short")
    resumed = train(alone.record.recipe, tmp_path, small_data).record.stages
    assert [stage.losses for stage in resumed.values()] == [stage.losses for stage in alone.record.stages.values()]


def test_only_one_base_model_is_held_at_a_time(alone, small_data, tmp_path, monkeypatch):
    def count():
        return sum(type(one) is PhiForCausalLM for one in gc.get_objects())

    gc.collect()
    before, held = count(), []
    monkeypatch.setattr(setup, "fuse_lora", lambda model, fuse=setup.fuse_lora: (fuse(model), held.append(count())))
    train(alone.record.recipe, tmp_path, small_data)
    assert max(held) <= before + 1


def test_the_advice_on_memory_works(small, small_data):
    greedy = [*small, "dpo.per_device_train_batch_size=4", "dpo.activation_checkpointing=false"]
    cap = 0.7 * check_recipe(load_recipe("phi2", greedy), small_data).peak_gb
    with pytest.raises(CredenceError, match="over the cap") as refused:
        check_recipe(load_recipe("phi2", greedy), small_data, cap)
    advice = re.findall(r"--set (\S+)", str(refused.value))
    assert "dpo.gradient_accumulation_steps=8" in advice
    forecast = check_recipe(load_recipe("phi2", greedy + advice), small_data, cap)
    assert forecast.peak_gb < cap
    assert forecast.minutes["dpo"] > forecast.minutes["sft"] > 0


def test_out_of_memory_in_a_run_gets_advice(small, small_data, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(PreferenceTrainer, "compute_loss", fail)
    with pytest.raises(CredenceError, match=r"out of GPU memory.*--set checkpoint_above_tokens=0"):
        train(load_recipe("phi2", small), tmp_path, small_data)


def test_gradients_that_are_never_finite_stop_the_run(small, small_data, tmp_path, monkeypatch):
    monkeypatch.setattr("accelerate.Accelerator.clip_grad_norm_", lambda *_, **__: torch.tensor(torch.nan))
    with pytest.raises(CredenceError, match="non-finite gradients"):
        train(load_recipe("phi2", [*small, "sft.num_train_epochs=6"]), tmp_path, small_data)


def test_an_export_is_kept_only_if_it_scores_as_its_adapter(pipeline, tmp_path):
    run, out = Run.open(pipeline[0]), tmp_path / "merged"
    assert "exported" in credence("export", run.folder, "--out", out, "--adapter", "sft").stdout
    record = json.loads((out / "export.json").read_text())
    assert record["exported_loss"] == pytest.approx(record["attached_loss"], abs=0.02)
    cases = read_dataset(run.data).originals("train")[:2]
    assert Summariser.load(out).completions(cases) == Summariser.load(run.adapter("sft")).completions(cases)

    # Scored on what it has learned by heart, which four bits damage.
    taught = Run(tmp_path / "taught", run.record)
    taught.data.mkdir(parents=True)
    (taught.data / "validation.jsonl").write_text("\n".join((run.data / "train.jsonl").read_text().split("\n")[:12]))
    (taught.folder / "adapters").symlink_to(run.folder / "adapters")
    with pytest.raises(CredenceError, match="worse by more than the margin"):
        export(taught, "sft", tmp_path / "4bit", 0.02, in_4bit=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["merged", "taught"]
    export(taught, "sft", tmp_path / "4bit", 10, in_4bit=True)
    assert all(Summariser.load(tmp_path / "4bit").completions(cases))
