import json
import os
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT, credence

from credence import notebook
from credence.errors import CredenceError


def run_all(name, wheel, folder, monkeypatch, **settings):
    """The staged notebook, with pip pointed at a folder of its own so that it runs on what it installs."""
    credence("kaggle", name, "--user", "me", "--source", wheel, "--out", folder / "staged")
    book = nbformat.read(folder / "staged" / f"{name}.ipynb", 4)
    nbformat.validate(book)
    (parameters,) = [cell for cell in book.cells if "parameters" in cell.metadata.get("tags", ())]
    settings["SOURCE"] = str(folder / "staged/wheel/*.whl")
    parameters.source += "".join(f"\n{key} = {value!r}" for key, value in settings.items())
    book.cells.append(nbformat.v4.new_code_cell("sys.modules['credence'].__file__"))
    (folder / "site").mkdir()
    for key, value in {"PIP_TARGET": folder / "site", "PYTHONPATH": folder / "site", "PIP_NO_DEPS": 1}.items():
        monkeypatch.setenv(key, str(value))
    monkeypatch.setenv("PIP_CONSTRAINT", "")
    monkeypatch.setenv("HF_TOKEN_PATH", str(folder / "no-token"))
    monkeypatch.delenv("HF_TOKEN", raising=False)
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")  # noqa: PTH120
    NotebookClient(book, timeout=600, resources={"metadata": {"path": folder}}).execute()
    shown = json.dumps([cell.get("outputs") for cell in book.cells])
    assert str(folder / "site") in shown
    assert "Not published" in shown
    return shown


def test_the_compressor_notebook_runs_top_to_bottom(wheel, tiny_models, small_data, tmp_path, monkeypatch):
    smaller = [f"model_name_or_path={tiny_models['phi']}", "sft.max_examples=8", "dpo.max_examples=4"]
    settings = {
        "RECIPE": "phi2-4bit",
        "OPTIONS": [f"--set={one}" for one in (*smaller, "eval_conversations=1")],
        "DATA_OPTIONS": ["--from", str(ROOT / "data/corpus/operations.jsonl")],
        "PUBLISH_AS": "me/doubt",
    }
    shown = run_all("compressor", wheel, tmp_path, monkeypatch, **settings)
    assert all(part in shown for part in ("Peak memory", "Expected time", "dpo-3", "EQLR", "image/svg+xml"))
    # As `kaggle kernels output` leaves it: the run, one level down.
    assert "FCR" in credence("compare", tmp_path / "runs").stdout


def test_the_ghost_notebook_runs_top_to_bottom(wheel, tiny_ghost_recipe, tmp_path, monkeypatch):
    smaller = ["--set=max_examples=100", "--set=teacher=null", "--set=min_export_agreement=0"]
    shown = run_all("ghost", wheel, tmp_path, monkeypatch, RECIPE=str(tiny_ghost_recipe), OPTIONS=smaller)
    assert all(part in shown for part in ("ghosts flagged", "image/png", "values: 40"))


@pytest.mark.parametrize("name", ["compressor", "ghost"])
def test_kaggles_client_accepts_the_staged_folder(name, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("KAGGLE_CONFIG_DIR", str(tmp_path / "config"))
    from kaggle.api.kaggle_api_extended import KaggleApi

    command = ("kaggle", name, "--user", "me", "--source", "https://example.com/c.git", "--out", tmp_path)
    credence(*command)
    book = tmp_path / f"{name}.ipynb"
    book.write_text(book.read_text().replace("OPTIONS = []", "OPTIONS = [1]"))
    credence(*command, "--resume")
    api, service = KaggleApi(), SimpleNamespace(kernels_api_client=SimpleNamespace(save_kernel=lambda asked: asked))
    api.build_kaggle_client = lambda: nullcontext(SimpleNamespace(kernels=service))
    capsys.readouterr()
    request = api.kernels_push(str(tmp_path))
    assert capsys.readouterr() == ("", "")
    assert (request.machine_shape, request.is_private, request.enable_internet) == ("NvidiaTeslaT4", True, True)
    assert request.kernel_data_sources == [request.slug]
    assert "SOURCE = 'git+https://example.com/c.git'" in request.text
    assert "OPTIONS = [1]" in request.text


def test_a_source_with_a_login_is_refused(tmp_path):
    source = "https://me:secret@example.com/c.git"
    assert "login" in credence("kaggle", "ghost", "--user=me", "--source", source, "--out", tmp_path, status=1).stderr


def test_on_kaggle_an_earlier_version_is_carried_on(tmp_path, monkeypatch):
    monkeypatch.setattr(notebook, "_KAGGLE", tmp_path)
    monkeypatch.setenv("KAGGLE_KERNEL_RUN_TYPE", "Batch")
    monkeypatch.setenv("COLAB_RELEASE_TAG", "set on Kaggle too")
    (earlier := tmp_path / "input/notebooks/me/credence-compressor/compressor").mkdir(parents=True)
    (earlier / "run.json").write_text("earlier")
    record = notebook.lasting_folder("compressor") / "run.json"
    assert (record.parent, record.read_text()) == (tmp_path / "working/compressor", "earlier")
    record.write_text("later")
    assert (notebook.lasting_folder("compressor") / "run.json").read_text() == "later"


def test_a_failed_command_stops_the_notebook():
    with pytest.raises(CredenceError, match="no recipe “phi3”"):
        notebook.credence("train", "phi3")
