"""What the notebooks call. Commands run in their own process, which frees the GPU and needs no kernel restart."""

import base64
import html
import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from credence.errors import CredenceError

_KAGGLE = Path("/kaggle")


def _is_kaggle() -> bool:
    return "KAGGLE_KERNEL_RUN_TYPE" in os.environ


def _is_colab() -> bool:
    # Kaggle's image is built on Colab's, and has its variables.
    return "COLAB_RELEASE_TAG" in os.environ and not _is_kaggle()


def lasting_folder(name: str) -> Path:
    """A folder that outlives a disconnect: on Colab's Drive, or in Kaggle's output, with an earlier run copied in."""
    if _is_colab():
        from google.colab import drive

        drive.mount("/content/drive")
        return Path("/content/drive/MyDrive/credence") / name
    if not _is_kaggle():
        return Path("runs") / name
    folder, partial = _KAGGLE / "working" / name, _KAGGLE / "working" / f"{name}.tmp"
    earlier = [path.parent for record in ("run", "ghost") for path in _KAGGLE.glob(f"input/**/{name}/{record}.json")]
    if earlier and not folder.exists():
        print(f"Carrying on from {earlier[0]}.")
        shutil.copytree(earlier[0], partial, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for path in (partial, *partial.rglob("*")):
            path.chmod(0o755)  # Inputs are read-only.
        partial.rename(folder)
    return folder


def credence(*arguments: object, text: str = "", **environment: object) -> None:
    """Run a command and show its output. Unlike `!credence`, a failure stops the notebook."""
    command = [sys.executable, "-u", "-m", "credence", *map(str, arguments)]
    settings = {"TQDM_MININTERVAL": "30", "COLUMNS": "130"} | os.environ | {k: str(v) for k, v in environment.items()}
    if token := _hub_token():
        settings["HF_TOKEN"] = token
    pipe, last = subprocess.PIPE, ""
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env=settings) as process:
        assert process.stdin and process.stdout
        try:
            with process.stdin:
                process.stdin.write(text.encode())
            for last in io.TextIOWrapper(process.stdout, "utf-8", "replace", newline=""):
                print(last, end="", flush=True)
        except KeyboardInterrupt:
            process.kill()  # Left running, it would hold the GPU and the run folder.
            raise
    if process.returncode:
        raise CredenceError(f"`credence {arguments[0]}` ended with status {process.returncode}: {last.strip()}")


def best_adapter(run: Path) -> Path:
    return run / "adapters" / str(json.loads((run / "eval/results.json").read_bytes())["best"])


@dataclass(frozen=True)
class Shown:
    """A report or a plot, as the last value of a cell."""

    path: Path

    def _repr_html_(self) -> str:
        if self.path.suffix == ".png":
            return f'<img src="data:image/png;base64,{base64.b64encode(self.path.read_bytes()).decode()}">'
        page = html.escape(self.path.read_text(encoding="utf-8"))
        return f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 900px; border: 0"></iframe>'


@cache
def _hub_token() -> str | None:
    """Only the notebook's own process can read the host's secrets."""
    if not _is_kaggle():
        from huggingface_hub import get_token

        return get_token()
    from kaggle_secrets import UserSecretsClient

    try:
        return str(UserSecretsClient().get_secret("HF_TOKEN"))
    except Exception:  # Its errors for a missing secret or login differ between images.
        return os.environ.get("HF_TOKEN")


def publish(folder: Path, repository: str, *options: str) -> None:
    """Without a name or a token it says how to publish later, and the notebook still finishes."""
    if repository and _hub_token():
        credence("publish", folder, repository, *options)
    else:
        lacking = "there is no secret named HF_TOKEN" if repository else "PUBLISH_AS is empty"
        print(f"Not published: {lacking}. Later, on any machine: credence publish {folder.name} OWNER/NAME")
