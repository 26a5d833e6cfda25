import pytest
import torch
from datasets import Dataset
from trl import DPOTrainer

from credence.data.dataset import Triple, read_split
from credence.errors import CredenceError
from credence.llm.loading import load_base
from credence.training.examples import tokenise, trainable
from credence.training.recipe import load_recipe
from credence.training.setup import trainable_model, trainer_config, with_adapter
from credence.training.trainers import build_trainer

TRAINERS = ["sft", "dpo"]


def triple(prompt="Chat\n\nSummary:", chosen=" Plan\n- 50 a second (unconfirmed)\n- 3 tries", rejected=" Plan"):
    return Triple(prompt=prompt, chosen=chosen, rejected=rejected, source="s", fault="claim_dropped")


def trainer_for(stage, recipe, triples, tokenizer, folder, weight):
    recipe = recipe.model_copy(update={"qualifier_weight": weight, "dtype": "float32"})
    config = trainer_config(recipe, stage, folder)
    return build_trainer(recipe, stage, trainable_model(recipe), config, tokenizer, triples)


def losses(trainer):
    trainer.train()
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


@pytest.mark.parametrize(("kind", "in_4bit"), [("llama", False), ("phi", False), ("phi", True)])
def test_losses_equal_stock_trl(kind, in_4bit, tiny_models, tiny_recipe, small_data, tokenizer, tmp_path):
    overrides = ["dpo.loss_type=[sigmoid, sft]", "dpo.learning_rate=1e-3", "dpo.gradient_accumulation_steps=2"]
    # Some of the batches are checkpointed, and some not.
    overrides += [
        "dtype=float32",
        f"load_in_4bit={in_4bit}",
        "dpo.activation_checkpointing=true",
        "checkpoint_above_tokens=700",
    ]
    recipe = load_recipe(str(tiny_recipe), [f"model_name_or_path={tiny_models[kind]}", *overrides])
    triples = read_split(small_data, "train")[:9]
    # One side a prefix of the other; sides that part at once; a prompt longer than an attention block.
    triples += [triple(), triple(rejected=" Other"), triple(prompt=triples[0].prompt * 4)]
    config = trainer_config(recipe, "dpo", tmp_path)
    config.remove_unused_columns, config.precompute_ref_log_probs = True, False
    stock = DPOTrainer(
        with_adapter(load_base(recipe.model_name_or_path, torch.float32, stock=True, in_4bit=in_4bit), recipe),
        args=config,
        train_dataset=Dataset.from_list([row.model_dump() for row in triples]),
        processing_class=tokenizer,
    )
    expected = losses(stock)
    assert len(set(expected)) == 6
    assert losses(trainer_for("dpo", recipe, triples, tokenizer, tmp_path, 0)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("stage", TRAINERS)
def test_the_qualifier_term_moves_the_gradient_in_proportion(stage, tiny_recipe, tokenizer, tmp_path):
    def gradient(weight):
        trainer = trainer_for(stage, load_recipe(str(tiny_recipe)), [triple()], tokenizer, tmp_path, weight)
        trainer.compute_loss(trainer.model, next(iter(trainer.get_train_dataloader()))).backward()
        return torch.cat([weight.grad.flatten() for weight in trainer.model.parameters() if weight.requires_grad])

    without, some, double = map(gradient, (0, 0.3, 0.6))
    assert (some - without).norm() > 0.05 * without.norm()
    torch.testing.assert_close(double - without, 2 * (some - without), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("stage", TRAINERS)
def test_one_end_token_counts_and_status_tokens_are_marked(stage, tiny_recipe, tokenizer, tmp_path):
    assert tokenizer.pad_token_id == tokenizer.eos_token_id
    triples = [triple(), triple(prompt="What is <end>?\n\nSummary:", chosen=" About <end> itself<end>")]
    trainer = trainer_for(stage, load_recipe(str(tiny_recipe)), triples, tokenizer, tmp_path, 0.3)
    batch = trainer.data_collator(list(trainer.train_dataset))
    counted = batch["labels"] != -100 if stage == "sft" else batch["completion_mask"].bool()
    is_end = batch["input_ids"] == tokenizer.eos_token_id
    assert (is_end & counted).sum(1).tolist() == (is_end & batch["attention_mask"].bool()).sum(1).tolist()
    assert set((is_end & counted).sum(1).tolist()) == {1}
    assert tokenizer.decode(batch["input_ids"][:2, 1:][batch["status_weights"] > 0]) == " (<end>"


def test_doubt_weight_applies_to_uncertain_claims_only(tokenizer):
    assert tokenise(triple(), tokenizer, doubt_weight=3)["status_weights"] == [3, 1]


def test_pairs_that_do_not_fit_are_dropped_aloud(tokenizer, caplog):
    bare = " Plan\n- 50 a second"
    fitting = 256 - len(tokenizer.encode(bare)) - 1
    label_past_limit = triple(prompt="~" * fitting, chosen=bare + " (unconfirmed)", rejected=bare)
    assert len(tokenise(label_past_limit, tokenizer)["prompt_ids"]) == fitting
    bad = [triple(prompt="~" * 300), label_past_limit, triple(rejected=" "), triple(chosen=" Plan")]
    kept, dropped = trainable([*bad, triple()], tokenizer, 256)
    assert kept == [triple()]
    assert dropped == {"longer than max_length (256 tokens)": 2, "empty": 1, "identical on both sides": 1}
    assert "Dropped 2 of 5 pairs: longer than max_length" in caplog.text
    with pytest.raises(CredenceError, match="no pair is left"):
        trainable(bad, tokenizer, 256)
