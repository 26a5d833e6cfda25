"""The options of every command that asks a teacher."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, confirm

from credence.errors import CredenceError

if TYPE_CHECKING:
    from credence.data.labelling import Labelling
    from credence.llm.teacher import Teacher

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


def named_teacher(name: str, base_url: str | None, journal: Path, *, local_too: bool = True) -> "Teacher":
    from credence.llm.remote import AnthropicBatches, OpenAICompatible

    provider, _, model = name.partition(":")
    remote = {"anthropic": AnthropicBatches, "openai": OpenAICompatible}
    if model and provider in remote:
        return remote[provider](model, base_url, journal)
    if model and provider == "local" and local_too:
        from credence.llm.local_teacher import LocalTeacher

        return LocalTeacher(model, None, journal)
    choices = TEACHERS if local_too else "anthropic:MODEL or openai:MODEL"
    raise CredenceError(f"“{name}” is not a teacher: write {choices}")


def teacher_labels(
    texts: list[str], name: str, base_url: str | None, cache: Path, price: tuple[float, float], yes: bool
) -> "Labelling":
    from credence.data.labelling import label_texts, labelling_estimate

    teacher = named_teacher(name, base_url, cache)
    if estimate := labelling_estimate(teacher, texts, price):
        agree_to(estimate, yes)
    return label_texts(teacher, texts, price)
