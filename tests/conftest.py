import os
import subprocess
import sys
import threading
from http.server import HTTPServer

import pytest
import yaml
from hypothesis import settings
from project import Project
from support import ROOT, credence, read_lines, write_lines
from vendors import Vendor

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def short_sources():
    records = read_lines(ROOT / "data/corpus/operations.jsonl")
    return sorted(records, key=lambda record: len(str(record["messages"])))[:14]


@pytest.fixture(scope="session")
def small_data(tmp_path_factory, short_sources):
    folder = tmp_path_factory.mktemp("data")
    credence("data", "build", "--from", write_lines(folder / "own.jsonl", short_sources), "--n", 28, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def tokenizer(small_data):
    """As with Phi-2, padding and the end of a text are one token."""
    from tokenizers import ByteLevelBPETokenizer, processors
    from transformers import PreTrainedTokenizerFast

    bpe = ByteLevelBPETokenizer()
    texts = [row["prompt"] + row["chosen"] for row in read_lines(small_data / "train.jsonl")]
    bpe.train_from_iterator(texts, vocab_size=1200, min_frequency=1, special_tokens=["<end>"], show_progress=False)
    bpe.post_processor = processors.ByteLevel(trim_offsets=False)
    return PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, eos_token="<end>", pad_token="<end>")


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory, tokenizer):
    """Two-layer random models of both architectures that we train."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    folders = {}
    for kind, key_heads in (("llama", 2), ("phi", 4)):
        config = AutoConfig.for_model(
            kind,
            vocab_size=len(tokenizer),
            hidden_size=64,
            intermediate_size=128,
            num_hidden_layers=2,
            num_attention_heads=4,
            num_key_value_heads=key_heads,
            initializer_range=0.15,
            bos_token_id=0,
            eos_token_id=0,
        )
        folders[kind] = tmp_path_factory.mktemp(kind)
        torch.manual_seed(0)
        AutoModelForCausalLM.from_config(config).save_pretrained(folders[kind])
        tokenizer.save_pretrained(folders[kind])
    return folders


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory, tiny_models):
    stage = {"per_device_train_batch_size": 2, "num_train_epochs": 2}
    recipe = {
        "model_name_or_path": str(tiny_models["llama"]),
        "sft": {**stage, "learning_rate": 0.01, "max_examples": 6},
        "dpo": {**stage, "learning_rate": 0.0001, "max_examples": 6},
    }
    path = tmp_path_factory.mktemp("recipe") / "tiny.yaml"
    path.write_text(yaml.safe_dump(recipe))
    return path


@pytest.fixture(scope="session")
def tiny_ghost_recipe(tmp_path_factory):
    """The real student on a few examples. Its teacher is a one-layer random encoder with another vocabulary."""
    import torch
    from tokenizers import BertWordPieceTokenizer
    from transformers import BertConfig, BertModel, BertTokenizer

    folder, pieces = tmp_path_factory.mktemp("encoder"), BertWordPieceTokenizer()
    texts = [row["text"] for row in read_lines(ROOT / "data/remarks/systems.jsonl")]
    pieces.train_from_iterator(texts, vocab_size=1500, show_progress=False)
    BertTokenizer(vocab=pieces.get_vocab()).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=1500, **shape)).save_pretrained(folder)
    stage = {"learning_rate": 3e-4, "num_train_epochs": 1, "batch_tokens": 400}
    student = {**stage, "model_name_or_path": "sentence-transformers/all-MiniLM-L6-v2"}
    recipe = {"student": student, "teacher": {**stage, "model_name_or_path": str(folder)}, "max_examples": 700}
    (folder / "tiny.yaml").write_text(yaml.safe_dump({**recipe, "min_export_agreement": 0.8}))
    return folder / "tiny.yaml"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "shop")


@pytest.fixture
def vendor():
    server = HTTPServer(("127.0.0.1", 0), Vendor)
    server.url, server.asked, server.down = f"http://127.0.0.1:{server.server_port}", [], False
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory, tiny_recipe, tiny_ghost_recipe, small_data):
    """A whole pipeline, trained until the tiny model knows its few summaries: its folder, and what it printed."""
    folder = tmp_path_factory.mktemp("runs") / "tiny"
    longer = ("sft.max_examples=12", "sft.num_train_epochs=50", "dpo.on_policy=true")
    options = ("--data", small_data, "--out", folder, "--ghost", tiny_ghost_recipe)
    done = credence("pipeline", tiny_recipe, *options, *(f"--set={s}" for s in longer))
    return folder, done


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a slow fixture run in one process, so that it is made once."""
    for item in items:
        shared = next((name for name in ("pipeline", "wheel") if name in item.fixturenames), item.path.stem)
        item.add_marker(pytest.mark.xdist_group(shared))
