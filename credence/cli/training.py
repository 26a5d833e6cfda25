"""`credence pipeline`, `train`, `eval`, `compare`, `agreement` and `bench`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from credence.errors import CredenceError

bench = Typer(help="Benchmarks.", no_args_is_help=True)

RecipeName = Annotated[str, Argument(help="quick, cpu, or a YAML file.")]
Overrides = Annotated[list[str] | None, Option("--set", help="Override a field, as in dpo.beta=0.2. Repeatable.")]
RunFolder = Annotated[Path | None, Option(help="The run folder. Default: runs/RECIPE.")]
DataFolder = Annotated[Path | None, Option(help="A dataset folder. Default: built from the corpus.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Discard the run in the folder and start again.")]


def train(
    recipe: RecipeName,
    out: RunFolder = None,
    data: DataFolder = None,
    overrides: Overrides = None,
    overwrite: Overwrite = False,
) -> Path:
    """SFT, then DPO. The same command resumes a stopped run."""
    from credence.training.recipe import load_recipe

    loaded, folder = load_recipe(recipe, overrides or []), out or Path("runs") / Path(recipe).stem

    from credence.training.train import train as train_run

    run = train_run(loaded, folder, data, overwrite=overwrite)
    print(f"Adapters: {', '.join(str(run.adapter(name)) for name in run.adapter_names())}")
    return folder


def evaluate(
    run: Annotated[Path, Argument(help="A run folder; or an adapter folder, with --test and --out.")],
    test: Annotated[list[Path] | None, Option(help="Labelled conversations to report on. Repeatable.")] = None,
    validation: Annotated[list[Path] | None, Option(help="Labelled conversations to choose the best on.")] = None,
    out: Annotated[Path | None, Option(help="Where results go. Default: RUN/eval.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of tables.")] = False,
) -> str:
    """Score the base model, SFT and each DPO epoch, and write the report."""
    from credence.cli.tables import print_tables
    from credence.data.corpus import read_cases
    from credence.evals.evaluate import REPORT, evaluate_adapter, evaluate_run
    from credence.evals.results import result_tables
    from credence.llm.local import ADAPTER_WEIGHTS
    from credence.training.run import Run

    if not (run / ADAPTER_WEIGHTS).exists():
        out = out or run / "eval"
        results = evaluate_run(Run.open(run), out, read_cases(validation or []), read_cases(test or []))
    elif test and out and not validation:
        results = evaluate_adapter(run, out, read_cases(test))
    else:
        raise CredenceError(f"{run} is one adapter, not a run: give --test and --out, and no --validation")
    if as_json:
        print(results.model_dump_json(indent=1))
    else:
        print_tables(result_tables(results))
        print(f"Best: {results.best}\nReport: {out / REPORT}")
    return results.best


def pipeline(
    recipe: RecipeName = "quick",
    out: RunFolder = None,
    data: DataFolder = None,
    overrides: Overrides = None,
    overwrite: Overwrite = False,
    ghost: Annotated[str, Option(help="The recipe of the classifier to train too, or off.")] = "classifier",
) -> None:
    """Data, SFT, DPO, evaluation, report, the classifier, and one example summary."""
    from credence.cli.ghost import train as train_classifier
    from credence.training.ghost.recipe import load_ghost_recipe

    if ghost != "off":
        load_ghost_recipe(ghost)  # A wrong name is refused now, not after the summariser has trained.
    folder = train(recipe, out, data, overrides, overwrite)
    best = evaluate(folder)
    if ghost != "off":
        train_classifier(ghost, folder / "ghost", overwrite=overwrite)

    from credence.compress.conversation import read_conversation
    from credence.compress.format import transcript
    from credence.compress.summariser import Summariser
    from credence.files import shipped
    from credence.training.run import Run

    example, adapter = read_conversation(shipped("data/example.txt")), Run.open(folder).adapter(best)
    (summary,) = Summariser.load(adapter).summarise([example])
    print(f"\nExample:\n{transcript(example.messages)}\n\nSummary:\n{summary}")
    print(f"\nTry your own: credence compress FILE --adapter {adapter}")


def agreement(
    verdicts: Annotated[Path, Argument(help="Summaries with a label on each claim, as in evals/scorer.")],
) -> None:
    """Measure the scorer against labelled summaries."""
    from credence.evals.agreement import agreement_figures
    from credence.evals.measures import shown

    for name, (count, figure) in agreement_figures(verdicts).items():
        print("{}: {} ({}), n = {}".format(name, *shown(name, figure), count))


def compare(runs: Annotated[list[Path], Argument(help="Evaluated run folders.")]) -> None:
    """Set runs side by side."""
    from credence.cli.tables import print_tables
    from credence.evals.results import comparison_tables

    print_tables(comparison_tables(runs))


@bench.command("train")
def bench_train(
    recipe: RecipeName = "cpu",
    pairs: Annotated[int, Option(min=2, max=500, help="Pairs in each timed round.")] = 12,
    rounds: Annotated[int, Option(min=1)] = 3,
    overrides: Overrides = None,
    as_json: Annotated[bool, Option("--json")] = False,
) -> None:
    """Time DPO beside stock TRL, and check that the losses are the same."""
    from credence.training.bench import benchmark_training
    from credence.training.recipe import load_recipe

    result = benchmark_training(load_recipe(recipe, overrides or []), pairs, rounds)
    print(result.model_dump_json(indent=1) if as_json else "\n".join(f"{name}: {value}" for name, value in result))
