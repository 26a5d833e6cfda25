"""`credence data`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from credence.cli.teachers import DEFAULT_PRICE, BaseUrl, Price, Yes, agree_to, named_teacher
from credence.errors import CredenceError

app = typer.Typer(help="Build and verify preference datasets.", no_args_is_help=True)

_DEFAULT_SIZE = 5000
_OWN_TRIPLES_EACH = 3


@app.command()
def build(
    out: Annotated[Path, Option(help="The dataset folder.")] = Path("runs/data"),
    n: Annotated[int | None, Option(min=3, help="Triples. Default: 5,000, or 3 a conversation with --from.")] = None,
    seed: int = 7,
    own: Annotated[
        list[Path] | None, Option("--from", help="Your own conversations, in place of the corpus. Repeatable.")
    ] = None,
    with_corpus: Annotated[bool, Option("--with-corpus", help="With --from: use the corpus too.")] = False,
    on_policy: Annotated[
        Path | None, Option(help="An SFT adapter folder, whose own mistakes become the rejected side in train.")
    ] = None,
    teacher: Annotated[
        str | None, Option(help="anthropic:MODEL or openai:MODEL. Writes conversations; annotates those of --from.")
    ] = None,
    new: Annotated[
        int | None,
        Option(min=0, max=50_000, help="Conversations for the teacher to write. Default: 200; 0 with --from."),
    ] = None,
    base_url: BaseUrl = None,
    price: Price = DEFAULT_PRICE,
    yes: Yes = False,
) -> None:
    """Write train, validation and test triples, and their card."""
    from credence.data.build import build_dataset, with_own_mistakes
    from credence.data.card import require_dataset_folder, write_dataset
    from credence.data.corpus import corpus_files, read_sources

    require_dataset_folder(out)
    uses_corpus = with_corpus or not own
    sources, unannotated = read_sources([*(corpus_files() if uses_corpus else []), *(own or [])])
    origins = ["the Credence corpus (model-written, MIT)"] * uses_corpus + [path.name for path in own or []]
    if on_policy:
        from credence.compress.summariser import Summariser

        summariser = Summariser.load(on_policy)
    if teacher:
        from credence.data.teacher import annotation_tasks, cost_estimate, taught_sources, writing_tasks

        model = named_teacher(teacher, base_url, out / "teacher", local_too=False)
        tasks = annotation_tasks(unannotated) + writing_tasks((0 if own else 200) if new is None else new, seed)
        if estimate := cost_estimate(model, tasks, price):
            agree_to(estimate, yes)
        taught = taught_sources(model, tasks)
        if tasks and not taught:
            raise CredenceError(f"none of the teacher's replies is usable; they are in {model.journal}")
        sources += taught
        origins.append(f"conversations written or labelled by {teacher}")
    elif unannotated:
        raise CredenceError(
            f"{len(unannotated)} conversations have no `claims` (the first is “{unannotated[0].id}”); "
            "annotate them, or pass --teacher to have a model do it"
        )
    elif new or base_url:
        raise CredenceError("--new and --base-url need --teacher")

    dataset = build_dataset(sources, n or (_DEFAULT_SIZE if uses_corpus else _OWN_TRIPLES_EACH * len(sources)), seed)
    if on_policy:
        train = dataset.splits["train"]
        dataset.splits["train"] = with_own_mistakes(train, dataset.annotations, summariser.completions, seed)
    write_dataset(dataset, out, ", ".join(origins))
    print(f"Wrote {', '.join(f'{len(rows)} {split}' for split, rows in dataset.splits.items())} triples to {out}")


@app.command()
def verify(
    folder: Annotated[Path, Argument(help="A dataset folder.")],
    sample: Annotated[int | None, Option(min=1, help="Put only this many pairs through the summary check.")] = None,
) -> None:
    """Report duplicates, leaks, length bias, faults and pairs that fail the check. Exits 1 on a bad set."""
    from credence.data.dataset import read_dataset
    from credence.data.verify import verify_dataset

    findings = verify_dataset(read_dataset(folder), sample)
    for finding in findings:
        value = finding.value.replace("\n", "\n" + " " * 27)
        print(f"{'BAD' if finding.is_bad else 'ok':<5}{finding.name:<22}{value}")
    if bad := [finding.name for finding in findings if finding.is_bad]:
        raise CredenceError(f"{folder} is not fit to train on: {', '.join(bad)}")
