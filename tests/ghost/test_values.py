import json
import os

import pytest
from support import credence, write_lines

from credence.ghost import find_values


def chat(*turns):
    return [{"role": ("user", "assistant")[index % 2], "content": said} for index, said in enumerate(turns)]


HEDGED = ("I think their upload cap is 25 MB. We run 6 workers.", "Can you check the cap?")


@pytest.mark.parametrize(
    ("ending", "status"),
    [("No time now, carry on.", "uncertain"), ("Just checked their docs, it is 25 MB.", "certain")],
)
def test_a_later_turn_decides(ending, status):
    found = {value.value: value.status for value in find_values(chat(*HEDGED, ending))}
    assert found == {"25 MB": status, "6 workers": "certain"}


def test_a_long_conversation_is_read_to_its_end():
    filler = ("Please tidy the helper functions and keep the tests as they are.", "Done, and the tests pass.") * 60
    found = find_values(chat(*filler, "The export takes 12 minutes. Don't hold me to that."))
    assert [(value.value, value.status) for value in found] == [("12 minutes", "uncertain")]


@pytest.mark.parametrize("setting", ["", "off"])
def test_jsonl(tmp_path, setting):
    rows = [{"id": "a", "messages": chat(*HEDGED)}, {"id": 2, "messages": chat("")}, {"id": 3, "messages": []}]
    file, env = write_lines(tmp_path / "chats.jsonl", rows), {**os.environ, "CREDENCE_GHOST": setting}
    claims = [{"value": "25 MB", "status": "uncertain"}, {"value": "6 workers", "status": "certain"}]
    assert list(map(json.loads, credence("ghost", "values", "--jsonl", file, env=env).stdout.splitlines())) == [
        {"id": "a", "claims": claims},
        {"id": 2, "claims": []},
        {"id": 3, "claims": []},
    ]
