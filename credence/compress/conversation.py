"""Conversations, as JSON messages or plain text."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, field_validator
from pydantic_core import to_jsonable_python

from credence.compress.blocks import flattened_messages, is_transcript, transcript_message
from credence.errors import CredenceError
from credence.files import Typed, display_name, json_records, lower_keys, read_text, validate

Role = Literal["user", "assistant", "system", "tool"]
ROLES: tuple[Role, ...] = get_args(Role)
_ROLE_ALIASES = {"human": "user", "ai": "assistant", "developer": "system"}
_SPEAKER = re.compile(rf"^[ \t*]*({'|'.join([*ROLES, *_ROLE_ALIASES])})[ \t*]*:(?:\*\*)?", re.I | re.M)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[mK]|\0")
_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')


def _lowered(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def plain(text: str) -> str:
    """Without what terminals and web pages leave in copied text."""
    text.encode()  # JSON can hold half of an emoji, which no tokenizer accepts.
    return _TERMINAL_CODES.sub("", text).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


AnyCase = BeforeValidator(_lowered)
PlainText = Annotated[str, AfterValidator(plain)]


class Message(Typed):
    role: Role
    content: PlainText

    @field_validator("role", mode="before")
    @classmethod
    def _known_role(cls, role: Any) -> Any:
        return _ROLE_ALIASES.get(_lowered(role), _lowered(role)) if isinstance(role, str) else role


class Dialogue(Typed):
    id: str | int
    messages: list[Message]

    @field_validator("messages", mode="before")
    @classmethod
    def _as_plain_messages(cls, given: Any) -> Any:
        return [one for message in given for one in flattened_messages(message)] if isinstance(given, list) else given

    @property
    def turns(self) -> list[dict[str, str]]:
        return [message.model_dump() for message in self.messages]

    @property
    def text(self) -> str:
        return "\n".join(message.content for message in self.messages)


class Conversation(Dialogue):
    """A dialogue in which something was said."""

    @field_validator("messages")
    @classmethod
    def _not_blank(cls, messages: list[Message]) -> list[Message]:
        if not any(message.content.strip() for message in messages):
            raise ValueError("there is nothing to summarise")
        return messages


AnyDialogue = TypeVar("AnyDialogue", bound=Dialogue)


def messages_from_text(text: str) -> list[Message]:
    """Lines that start with "User:" or "Assistant:" open a turn; any text before the first is the user's."""
    opening, *parts = _SPEAKER.split(plain(text))
    turns = [("user", opening), *zip(parts[::2], parts[1::2], strict=True)]
    return [Message.model_validate({"role": role, "content": said.strip()}) for role, said in turns if said.strip()]


def messages_of(record: Any, place: str) -> list[Message]:
    try:
        return [validate(Message, one, place) for one in flattened_messages(record)]
    except ValueError as error:
        raise CredenceError(f"{place}: {error}") from error
    except RecursionError as error:
        raise CredenceError(f"{place}: nested too deeply") from error


def as_messages(conversation: Any) -> list[Message]:
    """From what a program holds: text, or messages as dictionaries or as the vendors' own objects."""
    if isinstance(conversation, str) and _LOOKS_LIKE_JSON.match(conversation):
        with suppress(ValueError):
            conversation = json.loads(conversation)
    if isinstance(conversation, dict):
        conversation = conversation.get("messages", [conversation])
    if isinstance(conversation, str):
        return messages_from_text(conversation.encode(errors="replace").decode())
    if not isinstance(conversation, list | tuple):
        raise CredenceError(f"a conversation is text or a list of messages, not {type(conversation).__name__}")
    records = enumerate(to_jsonable_python(conversation, fallback=dict), 1)
    return [message for number, record in records for message in messages_of(record, f"message {number}")]


def looks_like_json(path: Path, text: str) -> bool:
    return path.suffix.lower() in (".json", ".jsonl") or bool(_LOOKS_LIKE_JSON.match(text))


def read_conversation(path: Path) -> Conversation:
    return read_dialogue(path, Conversation)


def read_dialogue(path: Path, kind: type[AnyDialogue]) -> AnyDialogue:
    """One conversation: a JSON list or JSON Lines of messages, an object with `messages`, or plain text."""
    text, name = read_text(path), display_name(path)
    if looks_like_json(path, text):
        records = list(json_records(text, name))
        if records and isinstance(records[0][1], dict) and "messages" in lower_keys(records[0][1]):
            if len(records) > 1:
                raise CredenceError(f"{records[1][0]}: a second conversation; pass --jsonl to read each")
            place, record = records[0]
            return validate(kind, {**lower_keys(record), "id": name}, place)
        if is_transcript([record for _, record in records]):
            # The lines that a compaction summarised are all still there.
            spoken = (
                (place, line) for place, line in records if isinstance(line, dict) and not line.get("isCompactSummary")
            )
            records = [(place, message) for place, line in spoken if (message := transcript_message(line))]
        messages = [one for place, record in records for one in messages_of(record, place)]
    else:
        messages = messages_from_text(text)
    return validate(kind, {"id": name, "messages": messages}, name)
