"""`credence pipeline`, `train`, `eval`, `compare`, `agreement` and `bench`."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

from credence.errors import CredenceError

bench = Typer()

RecipeName = Annotated[str, Argument(help="quick, cpu, phi2, phi2-4bit, or a YAML file.")]
Overrides = Annotated[list[str] | None, Option("--set", help="Override a field, as in dpo.beta=0.2. Repeatable.")]
RunFolder = Annotated[Path | None, Option(help="The run folder. Default: runs/RECIPE.")]
DataFolder = Annotated[Path | None, Option(help="A dataset folder. Default: built from the corpus.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Discard the run in the folder and start again.")]
Hours = Annotated[float | None, Option(min=0, help="Stop with a checkpoint after this long. The same command resumes.")]
MemoryCap = Annotated[float | None, Option(min=0.001, help="In GB. A GPU is held to it, as if it were that small.")]


def train(
    recipe: RecipeName,
    out: RunFolder = None,
    data: DataFolder = None,
    overrides: Overrides = None,
    overwrite: Overwrite = False,
    hours: Hours = None,
    check: Annotated[bool, Option("--check", help="Only take a few steps; print peak memory and the time.")] = False,
    memory_cap: MemoryCap = None,
) -> Path:
    """SFT, then DPO. The same command resumes a stopped run."""
    from credence.training.recipe import load_recipe

    loaded, folder = load_recipe(recipe, overrides or []), out or Path("runs") / Path(recipe).stem

    from credence.training.check import check_recipe
    from credence.training.memory import cap_gpu_memory
    from credence.training.processes import is_first_process, process_count
    from credence.training.train import train as train_run

    if check and process_count() > 1:
        raise CredenceError("--check takes one process; run it without the launcher")
    if check:
        forecast = check_recipe(loaded, data, memory_cap)
        stages = ", ".join(f"{stage.upper()} {minutes:.1f}" for stage, minutes in forecast.minutes.items())
        print(f"{forecast.hardware}\nPeak memory: {forecast.peak_gb:.3g} GB")
        print(f"Expected time: {sum(forecast.minutes.values()):.1f} minutes ({stages}), without generating summaries")
        return folder
    cap_gpu_memory(memory_cap)
    run = train_run(loaded, folder, data, overwrite=overwrite, hours=math.inf if hours is None else hours)
    if not is_first_process():
        raise Exit
    if run.record.status != "finished":
        print(f"Out of time. {folder} has a checkpoint, and the same command carries on from it.")
        raise Exit
    print(f"Adapters: {', '.join(str(run.adapter(name)) for name in run.adapter_names())}")
    return folder


def evaluate(
    run: Annotated[Path, Argument(help="A run folder; or an adapter (folder or Hub name), with --test and --out.")],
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
    from credence.hub import locate
    from credence.llm.adapter import ADAPTER_WEIGHTS
    from credence.training.run import RECORD, Run, folder_with

    run = folder_with(RECORD, locate(run) if test and out else run)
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
    recipe: Annotated[str | None, Argument(help="Default: Phi-2 on a GPU that holds it, else quick.")] = None,
    out: RunFolder = None,
    data: DataFolder = None,
    overrides: Overrides = None,
    overwrite: Overwrite = False,
    hours: Hours = None,
    ghost: Annotated[str, Option(help="The recipe of the classifier to train too, or off.")] = "classifier",
) -> None:
    """Data, SFT, DPO, evaluation, report, the classifier, and one example summary."""
    from credence.cli.ghost import train as train_classifier
    from credence.training.ghost.recipe import load_ghost_recipe
    from credence.training.processes import process_count
    from credence.training.setup import recipe_for_this_machine

    if process_count() > 1:
        raise CredenceError("the pipeline takes one process; launch `credence train`, then run `credence eval` alone")
    if ghost != "off":
        load_ghost_recipe(ghost)  # A wrong name is refused now, not after the summariser has trained.
    folder = train(recipe or recipe_for_this_machine(), out, data, overrides, overwrite, hours)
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


@bench.callback(invoke_without_command=True)
def bench_all(
    context: Context,
    peer: Annotated[Path | None, Option(help="The Python of an environment that has credence-guard.")] = None,
    llmlingua: Annotated[Path | None, Option(help="The Python of an environment that has llmlingua.")] = None,
) -> None:
    """Time every feature but training, in about ten minutes; or name one benchmark."""
    if context.invoked_subcommand:
        return
    from credence.evals.overall_bench import rows, shown

    print("| | Through | Median | High | |\n|---|---|---|---|---|")
    for row in rows(peer, llmlingua):
        print(f"| {row.what} | {row.through} | {shown(row.median)} | {shown(row.high)} | {row.beside} |", flush=True)


@bench.command("train")
def bench_train(
    recipe: RecipeName = "cpu",
    pairs: Annotated[int, Option(min=2, max=500, help="Pairs in each timed round.")] = 12,
    rounds: Annotated[int, Option(min=1)] = 3,
    memory_cap: MemoryCap = None,
    random_weights: Annotated[bool, Option("--random-weights", help="Phi-2's shape, without its download.")] = False,
    overrides: Overrides = None,
    as_json: Annotated[bool, Option("--json")] = False,
) -> None:
    """Time DPO beside stock TRL, and check that the losses are the same."""
    from credence.training.bench import benchmark_training
    from credence.training.recipe import load_recipe

    loaded = load_recipe(recipe, overrides or [])
    result = benchmark_training(loaded, pairs, rounds, memory_cap, random_weights=random_weights)
    print(result.model_dump_json(indent=1) if as_json else "\n".join(f"{name}: {value}" for name, value in result))
