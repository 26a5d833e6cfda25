"""The `credence` command. Each command imports what it needs when it runs, so that the others stay quick."""

import io
import logging
import os
import sys

import typer

from credence.cli import cases, compress, data, ghost, guard, sharing, studies, training
from credence.errors import CredenceError
from credence.settings import choose_one_gpu

_EXTRAS = {
    "train": (
        *("torch", "transformers", "trl", "peft", "datasets", "sklearn", "onnx"),
        *("matplotlib", "accelerate", "bitsandbytes"),
    ),
    "api": ("anthropic", "openai"),
}

app = typer.Typer(
    help="Keep unchecked claims from turning into facts: in code, in summaries and in training.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in guard.COMMANDS:
    app.command()(command)
app.command("import")(guard.import_registry)
app.command()(compress.compress)
app.command()(compress.check)
app.command()(compress.audit)
app.command()(studies.study)
app.command()(training.pipeline)
app.command()(training.train)
app.command("eval")(training.evaluate)
app.command()(training.compare)
app.command()(training.agreement)
app.command()(sharing.export)
app.command()(sharing.publish)
app.command()(sharing.fetch)
app.command()(sharing.kaggle)
app.add_typer(cases.app, name="case")
app.add_typer(data.app, name="data")
app.add_typer(ghost.app, name="ghost")
app.add_typer(training.bench, name="bench")
training.bench.command("cases")(cases.bench)
training.bench.command("ghost")(ghost.bench)
training.bench.command("guard")(guard.bench)
training.bench.command("compress")(studies.bench)
training.bench.command("scenarios")(guard.scenarios)


def _set_up_logging() -> None:
    for name in ("HF_HUB_DISABLE_TELEMETRY", "HF_DATASETS_DISABLE_PROGRESS_BARS"):
        os.environ.setdefault(name, "1")
    logger = logging.getLogger("credence")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    # On import it warns about an optional 4-bit kernel, whether or not anything is quantised.
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)


def main() -> None:
    _run(app, "credence")


def ghost_main() -> None:
    judge = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    # A remark may start with a dash.
    judge.command(context_settings={"ignore_unknown_options": True})(ghost.judge)
    _run(judge, "credence-ghost")


def _flush() -> None:
    """Here, and not as Python exits, where a failure would be shown as its own."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _run(command: typer.Typer, name: str) -> None:
    _set_up_logging()
    choose_one_gpu()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # As on input, whatever the locale.
    try:
        try:
            command(prog_name=name)
        finally:
            _flush()
    except CredenceError as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except MemoryError:
        sys.exit("error: out of memory; give it a smaller input")
    except ModuleNotFoundError as error:
        for extra, modules in _EXTRAS.items():
            if error.name in modules:
                sys.exit(f'error: this needs {error.name}. In the Credence checkout, run: pip install ".[{extra}]"')
        raise
