"""`credence-ghost` and `credence ghost`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from credence.cli.teachers import DEFAULT_CACHE, DEFAULT_PRICE, TEACHERS, BaseUrl, Cache, Price, Yes, teacher_labels
from credence.cli.training import Overrides, Overwrite
from credence.errors import CredenceError

app = Typer(help="The small models that find unverified claims.", no_args_is_help=True)


@app.command()
def judge(
    text: Annotated[list[str] | None, Argument(help="The text. Default: stdin.")] = None,
    jsonl: Annotated[
        Path | None, Option(help='Read {"id", "text"} lines (- for stdin); print {"id", "label", "score"} lines.')
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one text's answer as JSON.")] = False,
) -> None:
    """Label a text hedged, ghost, settled or none. The score is the probability that it is one of the first two."""
    from credence.compress.conversation import plain
    from credence.data.remarks import Text
    from credence.files import STDIN, read_records, read_text
    from credence.ghost import classify, classify_all

    if unknown := [word for word in text or [] if word.startswith("--") and " " not in word]:
        raise CredenceError(f"no such option: {unknown[0]}")
    if text and jsonl:
        raise CredenceError("give either TEXT or --jsonl FILE, not both")
    if jsonl:
        records = read_records(jsonl, Text)
        for record, found in zip(records, classify_all([record.text for record in records]), strict=True):
            print(json.dumps({"id": record.id, "label": found.label, "score": round(found.score, 4)}))
        return
    if not text and sys.stdin.isatty():
        raise CredenceError("give a TEXT, or pipe one in")
    found = classify(plain(read_text(STDIN)) if text in (None, [], ["-"]) else " ".join(text or []))
    if as_json:
        print(json.dumps({"label": found.label, "score": round(found.score, 4), "values": found.values}))
    else:
        print(f"{found.label} {found.score:.2f}" + (f"  values: {', '.join(found.values)}" if found.values else ""))


@app.command()
def values(
    file: Annotated[Path | None, Argument(help="Messages as JSON, or plain text. Default: stdin.")] = None,
    jsonl: Annotated[
        Path | None, Option(help='Read {"id", "messages"} lines (- for stdin); print {"id", "claims"} lines.')
    ] = None,
) -> None:
    """The values that a conversation states, and whether each is still in doubt at its end."""
    from credence.cli.compress import given_conversations
    from credence.compress.conversation import Dialogue
    from credence.ghost.model import configured_model
    from credence.ghost.values import values_in

    conversations = given_conversations(file, jsonl, Dialogue)
    found = values_in([conversation.turns for conversation in conversations], configured_model("values"))
    for conversation, stated in zip(conversations, found, strict=True):
        if jsonl:
            print(json.dumps({"id": conversation.id, "claims": list(map(vars, stated))}))
        else:
            print("".join(f"{value.status:<10} {value.value}\n" for value in stated), end="")


@app.command()
def label(
    file: Annotated[Path, Argument(help='One remark on each line, or {"id", "text"} lines.')],
    teacher: Annotated[str, Option(help=TEACHERS)],
    out: Annotated[Path | None, Option(help="Where labelled remarks go. Default: stdout.")] = None,
    cache: Cache = DEFAULT_CACHE,
    base_url: BaseUrl = None,
    price: Price = DEFAULT_PRICE,
    yes: Yes = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace --out if it holds something else.")] = False,
) -> None:
    """Have a teacher label your own text. The same command resumes, and pays for nothing twice."""
    from credence.data.remarks import Remark, read_texts
    from credence.files import json_lines, read_text, write_text

    records = read_texts(file)
    if not records:
        raise CredenceError(f"{file}: there is nothing to label")
    taught = teacher_labels([record.text for record in records], teacher, base_url, cache, price, yes)
    labelled = zip(records, taught.labels, strict=True)
    lines = json_lines(Remark(id=record.id, text=record.text, label=given) for record, given in labelled if given)
    if not out:
        print(lines, end="")
    elif out.exists() and not overwrite and read_text(out) != lines:
        raise CredenceError(f"{out} holds something else; change --out, or --overwrite it (the replies are saved)")
    else:
        write_text(out, lines)


@app.command()
def train(
    recipe: Annotated[str, Argument(help="classifier, distilled, values, or a YAML file.")] = "classifier",
    out: Annotated[Path | None, Option(help="The run folder. Default: runs/ghost-RECIPE.")] = None,
    own: Annotated[
        list[Path] | None, Option("--from", help="Your own labelled data, in place of the corpus. Repeatable.")
    ] = None,
    with_corpus: Annotated[bool, Option("--with-corpus", help="With --from: use the corpus too.")] = False,
    unlabelled: Annotated[list[Path] | None, Option(help="More text for the teacher encoder. Repeatable.")] = None,
    overrides: Overrides = None,
    overwrite: Overwrite = False,
) -> None:
    """Fine-tune an encoder, export it as int8 ONNX, check the export, calibrate it and pick its threshold."""
    from credence.training.ghost.recipe import MODEL, load_ghost_recipe

    loaded, folder = load_ghost_recipe(recipe, overrides or []), out or Path("runs") / f"ghost-{Path(recipe).stem}"

    from credence.training.ghost.train import train_ghost

    record = train_ghost(
        loaded, folder, own or [], unlabelled or [], with_corpus=with_corpus or not own, overwrite=overwrite
    )
    for name, figures in record.validation.items():
        print(f"Validation, {name}: {', '.join(f'{measure} {value:.3f}' for measure, value in figures.items())}")
    print(f"The export agrees with torch on {record.export_agreement:.1%}. To use it: CREDENCE_GHOST={folder / MODEL}")


@app.command("eval")
def evaluate(
    files: Annotated[list[Path] | None, Argument(help='Files of {"id", "text", "label"} lines, each a set.')] = None,
    conversations: Annotated[
        list[Path] | None, Option(help="Labelled conversations, to score the value tagger on. Repeatable.")
    ] = None,
    out: Annotated[Path, Option(help="Where results.json and the curve go.")] = Path("runs/ghost-eval"),
    teacher: Annotated[str | None, Option(help=f"Compare with this on the first file: {TEACHERS}")] = None,
    cache: Cache = DEFAULT_CACHE,
    base_url: BaseUrl = None,
    price: Price = DEFAULT_PRICE,
    yes: Yes = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of tables.")] = False,
) -> None:
    """Score the models in use (CREDENCE_GHOST), beside the probe and a tf-idf baseline."""
    from credence.cli.tables import print_ghost_results
    from credence.data.corpus import read_cases
    from credence.data.remarks import read_remarks
    from credence.evals.ghost import evaluate_ghost
    from credence.files import shipped

    if not files and not conversations:
        files, conversations = [shipped("evals/remarks/claims.jsonl")], [shipped("evals/conversations")]
    sets = {f"{path.parent.name}/{path.name}".lstrip("/"): read_remarks([path]) for path in files or []}
    cases, taught = read_cases(conversations or []), None
    if teacher:
        if not sets:
            raise CredenceError("--teacher needs a file of remarks")
        texts = [remark.text for remark in next(iter(sets.values()))]
        taught = (teacher, teacher_labels(texts, teacher, base_url, cache, price, yes))
    results = evaluate_ghost(sets, cases, taught, out)
    if as_json:
        print(results.model_dump_json(indent=1))
    else:
        print_ghost_results(results)
        print(f"Results{' and the reliability curve' if sets else ''}: {out}")


def bench(as_json: Annotated[bool, Option("--json")] = False) -> None:
    """Time the classifier: loaded, in batches, and as a cold command."""
    from credence.evals.ghost_bench import benchmark_ghost

    result = benchmark_ghost()
    print(result.model_dump_json(indent=1) if as_json else "\n".join(f"{name}: {value}" for name, value in result))
