"""Messages in, messages out: for an agent loop whose history has grown past a budget."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from credence.compress.blocks import TOOL_CALL
from credence.compress.budget import estimated_tokens
from credence.compress.compressor import EXTRACTIVE, summarise
from credence.compress.conversation import as_messages
from credence.compress.format import SUMMARY_HEADING
from credence.errors import CredenceError


def _roles(message: Any) -> list[str]:
    return [one.role for one in as_messages([message])]


def _places_to_cut(messages: Sequence[Any], start: int) -> list[int]:
    """Never between a call and its result, nor between the parts of one reply."""
    places, before = [], "user"
    for index in range(start, len(messages)):
        parts = as_messages([messages[index]])
        role = parts[0].role if parts else "assistant"
        is_waiting = before == "call" or (before == role == "assistant")
        if index > start and role != "tool" and not is_waiting:
            places.append(index)
        before = "call" if role == "assistant" and any(TOOL_CALL in one.content for one in parts) else role
    return places


def compact(
    messages: Sequence[Any], max_tokens: int, *, using: str = EXTRACTIVE, base_url: str | None = None
) -> list[Any]:
    """Over `max_tokens`, older turns become one user message. System messages and the latest turns stay."""
    if not isinstance(messages, list | tuple) or not (isinstance(max_tokens, int) and max_tokens >= 100):
        raise CredenceError("compact takes a list of messages, and a max_tokens of 100 or more")
    costs = [estimated_tokens(to_json(message, fallback=dict).decode()) for message in messages]
    start = next((index for index, one in enumerate(messages) if _roles(one) != ["system"]), len(messages))
    if sum(costs) <= max_tokens or not (places := _places_to_cut(messages, start)):
        return list(messages)
    # A quarter is left free, so that the next turn does not set it off again.
    cut, recent, end = places[-1], 0, len(messages)
    for place in reversed(places):
        recent, end = recent + sum(costs[place:end]), place
        if recent > max_tokens // 4:
            break
        cut = place
    done = summarise(list(messages[start:cut]), using=using, base_url=base_url, max_tokens=max_tokens // 2)
    return [*messages[:start], {"role": "user", "content": f"{SUMMARY_HEADING}\n{done.summary}"}, *messages[cut:]]
