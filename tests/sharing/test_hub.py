import json
import os
import shutil
import sys
import threading
from http.server import ThreadingHTTPServer

import pytest
from hub import TOKEN, Hub, Repository
from support import credence, ghost

from credence.compress.summariser import Summariser
from credence.errors import CredenceError

CHAT = "User: The limit is probably 50 a second."
REMARK = "The carrier API takes 40 parcels per batch."


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def hub(tmp_path, monkeypatch, tiny_models):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.url, server.asked, server.large = f"http://127.0.0.1:{server.server_port}", [], {}
    server.repositories = {"tiny/base": Repository()}
    server.repositories["tiny/base"].commit(contents(tiny_models["llama"]))
    settings = {"HF_ENDPOINT": server.url, "HF_HOME": tmp_path / "home", "HF_HUB_CACHE": tmp_path / "cache"}
    for name, value in (settings | {"HF_TOKEN": TOKEN, "HF_HUB_DISABLE_XET": 1, "NO_PROXY": "127.0.0.1"}).items():
        monkeypatch.setenv(name, str(value))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    server.stop = lambda: (server.shutdown(), server.server_close())
    yield server
    server.stop()


def test_an_adapter_goes_up_private_and_comes_back_by_name(hub, pipeline, tmp_path):
    run = pipeline[0]
    assert "--base-model" in credence("publish", run, "me/doubt", status=1).stderr
    command = ("publish", run, "me/doubt", "--base-model", "tiny/base")
    assert "adapter_model.safetensors" in credence(*command, "--dry-run").stdout
    assert not hub.asked
    credence(*command)
    published = hub.repositories["me/doubt"]
    assert published.private
    assert sorted(published.files) == ["README.md", "adapter_config.json", "adapter_model.safetensors"]
    for content in published.files.values():
        assert not any(word.encode() in content for word in (str(tmp_path.parent), TOKEN, ".ref."))
    card = published.files["README.md"].decode()
    assert all(part in card for part in ("base_model: tiny/base", "| FCR |", "% (", "learning_rate", "## Limits"))

    best = run / "adapters" / json.loads((run / "eval/results.json").read_text())["best"]
    assert published.files["adapter_model.safetensors"] == (best / "adapter_model.safetensors").read_bytes()
    (first,) = published.commits
    online = credence("compress", "--adapter", "me/doubt", "--no-repair", stdin=CHAT).stdout
    plain_peft = "import peft, transformers as t; m = t.AutoModelForCausalLM.from_pretrained('tiny/base'); "
    plain_peft += "print(peft.PeftModel.from_pretrained(m, 'me/doubt').peft_config['default'].r)"
    assert credence("-c", plain_peft, command=sys.executable).stdout.strip() == "32"

    credence(*command, "--adapter", "dpo-2")
    assert credence("fetch", f"me/doubt@{first}").stdout.strip().endswith(first)
    hub.stop()
    assert credence("compress", "--adapter", "me/doubt", "--no-repair", stdin=CHAT).stdout == online


def test_the_ghost_model_works_by_name_and_then_never_asks_the_hub(hub, pipeline):
    folder = pipeline[0] / "ghost"
    credence("publish", folder / "model", "me/ghost", "--public")
    published = hub.repositories["me/ghost"]
    assert not published.private
    assert sorted(published.files) == ["README.md", "model.onnx", "settings.json", "tokenizer.json"]
    assert b"| ghosts flagged |" in published.files["README.md"]
    assert str(folder.parent.parent.parent).encode() not in published.files["README.md"]
    expected = ghost(REMARK, "--json", setting=folder / "model").stdout
    assert ghost(REMARK, "--json", setting="me/ghost").stdout == expected
    hub.asked.clear()
    assert ghost(REMARK, "--json", setting="me/ghost").stdout == expected
    assert not hub.asked


def test_a_dataset_never_lands_in_the_open_unasked_or_with_a_key(hub, small_data, tmp_path):
    hub.repositories["me/open"] = Repository()
    assert "is public" in credence("publish", small_data, "me/open", status=1).stderr
    assert not hub.repositories["me/open"].files
    credence("publish", small_data, "me/triples")
    assert "own.jsonl" not in hub.repositories["me/triples"].files
    assert hub.repositories["me/triples"].files["train.jsonl"] == (small_data / "train.jsonl").read_bytes()

    leaky = shutil.copytree(small_data, tmp_path / "leaky") / "train.jsonl"
    leaky.write_text(leaky.read_text().replace("User:", f"User:\\n{TOKEN}", 1))
    assert "line 1 holds a key" in credence("publish", leaky.parent, "me/leak", status=1).stderr
    tokenless = {name: value for name, value in os.environ.items() if name != "HF_TOKEN"}
    assert "needs a Hugging Face token" in credence("publish", small_data, "me/other", env=tokenless, status=1).stderr


def test_each_failure_to_download_is_named(hub, pipeline, tmp_path):
    hub.repositories |= {"me/gated": Repository(gated=True)}
    hub.repositories["me/gated"].commit({"config.json": b"{}"})
    for name, cause in (
        ("me/none", "no such folder or Hub repository"),
        ("me/gated", "gated"),
        ("tiny/base@v9", "revision"),
    ):
        assert cause in credence("fetch", name, status=1).stderr
    config = shutil.copytree(pipeline[0] / "adapters/sft", tmp_path / "adapter") / "adapter_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"base_model_name_or_path": "me/gated"}))
    assert "it is gated" in credence("compress", "--adapter", config.parent, stdin=CHAT, status=1).stderr
    hub.stop()
    assert "cannot be reached" in ghost(REMARK, setting="me/ghost", status=1).stderr


def test_an_adapter_on_the_wrong_base_is_refused(pipeline, tiny_models, tmp_path):
    config = shutil.copytree(pipeline[0] / "adapters/sft", tmp_path / "adapter") / "adapter_config.json"
    shallow = shutil.copytree(tiny_models["llama"], tmp_path / "shallow") / "config.json"
    shallow.write_text(json.dumps(json.loads(shallow.read_text()) | {"num_hidden_layers": 1}))
    for base in (tiny_models["phi"], shallow.parent):
        config.write_text(json.dumps(json.loads(config.read_text()) | {"base_model_name_or_path": str(base)}))
        with pytest.raises(CredenceError, match="is not for"):
            Summariser.load(config.parent)


def test_results_of_other_weights_are_not_published(pipeline, tmp_path):
    run = shutil.copytree(pipeline[0], tmp_path / "run", ignore=shutil.ignore_patterns("ghost"))
    shutil.copytree(run / "adapters/sft", run / "adapters/dpo-3")
    assert "were not evaluated" in credence("publish", run, "me/doubt", "--dry-run", status=1).stderr
