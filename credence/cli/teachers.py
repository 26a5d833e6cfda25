"""The options of every command that asks a teacher."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, confirm

from credence.errors import CredenceError

if TYPE_CHECKING:
    from credence.data.labelling import Labelling

TEACHERS = "anthropic:MODEL, openai:MODEL or local:MODEL"
Cache = Annotated[Path, Option(help="Where the teacher's replies are kept.")]
BaseUrl = Annotated[str | None, Option(help="The teacher's endpoint.")]
Price = Annotated[tuple[float, float], Option(help="Dollars per million tokens in and out, for the estimate.")]
Yes = Annotated[bool, Option("--yes", help="Accept the cost estimate without being asked.")]
DEFAULT_PRICE, DEFAULT_CACHE = (5.0, 25.0), Path("runs/teacher")


def agree_to(estimate: str, yes: bool) -> None:
    print(estimate, file=sys.stderr)
    if not yes and not (sys.stdin.isatty() and confirm("Go ahead?", err=True)):
        raise CredenceError("nothing was sent; pass --yes to accept the estimate")


def teacher_labels(
    texts: list[str], name: str, base_url: str | None, cache: Path, price: tuple[float, float], yes: bool
) -> "Labelling":
    from credence.data.labelling import label_texts, labelling_estimate
    from credence.llm.remote import remote_model

    provider, _, model = name.partition(":")
    if provider not in ("anthropic", "openai", "local") or not model:
        raise CredenceError(f"“{name}” is not a teacher: write {TEACHERS}")
    if provider == "local":
        from credence.llm.local_teacher import LocalTeacher

    teacher = LocalTeacher(model, None, cache) if provider == "local" else remote_model(name, base_url, cache)
    if estimate := labelling_estimate(teacher, texts, price):
        agree_to(estimate, yes)
    return label_texts(teacher, texts, price)
