"""`credence export`, `publish`, `fetch` and `kaggle`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from credence.errors import CredenceError

Adapter = Annotated[str | None, Option(help="sft, dpo-1, ... Default: the best on validation.")]


def export(
    run: Annotated[Path, Argument(help="An evaluated run folder.")],
    out: Annotated[Path, Option(help="A new folder.")],
    adapter: Adapter = None,
    in_4bit: Annotated[bool, Option("--4bit", help="Quantise the merged model to NF4.")] = False,
    margin: Annotated[float, Option(min=0, help="How much worse it may score, in nats a token.")] = 0.02,
) -> None:
    """Merge an adapter into its base. The result is kept only if it scores as the attached adapter does."""
    from credence.evals.results import chosen_adapter
    from credence.training.export import export as export_run
    from credence.training.run import RECORD, Run, folder_with

    opened = Run.open(folder_with(RECORD, run))
    record = export_run(opened, chosen_adapter(opened, adapter)[0], out, margin, in_4bit=in_4bit)
    print(f"Loss a token: {record.attached_loss:.3f} attached, {record.exported_loss:.3f} exported.")
    print(f"To use it: credence compress FILE --adapter {out}")


def publish(
    folder: Annotated[Path, Argument(help="The folder of a run, of a ghost model or of a dataset.")],
    repository: Annotated[str, Argument(help="OWNER/NAME on the Hugging Face Hub.")],
    public: Annotated[bool, Option("--public", help="Let anyone see it. Default: private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the files, and send nothing.")] = False,
    adapter: Adapter = None,
    base_model: Annotated[str | None, Option(help="The base's Hub name, if it was loaded from a folder.")] = None,
) -> None:
    """Upload the best adapter, a ghost model or a dataset, with a card."""
    from credence.sharing.publish import prepare, send

    upload = prepare(folder, repository, adapter, base_model)
    for name, size in upload.sizes().items():
        print(f"{size:>13,}  {name}")
    seen_by = "public" if public else "private"
    print(f"Not sent. It would be {seen_by}." if dry_run else f"Published, {seen_by}: {send(upload, public=public)}")


def fetch(name: Annotated[str, Argument(help="OWNER/NAME[@REVISION] on the Hugging Face Hub.")]) -> None:
    """Download the latest of a ghost model or an adapter, and print its folder."""
    from credence.hub import is_hub_name, locate

    if not is_hub_name(name):
        raise CredenceError(f"“{name}” is a local path, or is not of the form OWNER/NAME[@REVISION]")
    print(locate(name))


def kaggle(
    notebook: Annotated[str, Argument(help="compressor or ghost.")],
    user: Annotated[str, Option(help="Your Kaggle user name.")],
    source: Annotated[str, Option(help="Where the notebook installs Credence from: a git URL, or a wheel.")],
    out: Annotated[Path | None, Option(help="Default: runs/kaggle-NOTEBOOK.")] = None,
    resume: Annotated[bool, Option("--resume", help="Carry on from the output of its last version.")] = False,
) -> None:
    """Stage a notebook for `kaggle kernels push`."""
    from credence.sharing.kaggle import stage

    commands = stage(notebook, user, source, out or Path("runs") / f"kaggle-{notebook}", resume=resume)
    print("Staged. To send it:", *map(shlex.join, commands), sep="\n  ")
