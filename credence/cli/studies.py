"""`credence study`, and `credence bench compress`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Lingua = Annotated[Path | None, Option(help="The Python of an environment that has llmlingua, to compare with it.")]


def study(
    name: Annotated[
        str,
        Argument(
            help="faithfulness, downstream, ghosts, long-session, chain, debugging, cross-session or adversarial."
        ),
    ],
    backends: Annotated[
        list[str] | None,
        Option("--with", help="anthropic:MODEL, openai:MODEL, local:MODEL or none. Repeatable. Default: SmolLM2-135M."),
    ] = None,
    base_url: Annotated[str | None, Option(help="The back end's endpoint.")] = None,
    llmlingua: Lingua = None,
    cases: Annotated[int, Option(min=1, help="At most this many.")] = 40,
    own: Annotated[list[Path] | None, Option("--from", help="Your own labelled conversations.")] = None,
    out: Annotated[Path | None, Option(help="Default: runs/study-NAME.")] = None,
) -> None:
    """Compare ways of compressing. Generated text is saved, so running it again only rescores."""
    from credence.cli.tables import print_systems
    from credence.data.corpus import read_cases
    from credence.evals.studies.run import DEFAULT_BACKEND, Study

    named, folder = [one for one in backends or [DEFAULT_BACKEND] if one != "none"], out or Path(f"runs/study-{name}")
    results = Study(name, named, folder, base_url, llmlingua).run(cases, read_cases(own or []))
    print_systems(f"{name}: {results.cases} cases", results.systems)
    print(f"Results and every sample: {folder}")


def bench(
    llmlingua: Lingua = None,
    sizes: Annotated[
        list[int] | None, Option("--tokens", min=1, help="Default: 10,000, 100,000 and 1,000,000.")
    ] = None,
) -> None:
    """Time compression, and its growth with the input. Prints JSON."""
    from credence.evals.compress_bench import benchmark_compression

    print(benchmark_compression(llmlingua, sizes or [10**4, 10**5, 10**6]).model_dump_json(indent=1))
