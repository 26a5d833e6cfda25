"""Files as people save them, and the faults of the machine."""

import csv
import json
import os
import resource
import subprocess
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CREDENCE, ROOT

from credence.compress.conversation import as_messages, read_conversation
from credence.data.corpus import read_sources
from credence.data.remarks import read_remarks
from credence.errors import CredenceError
from credence.files import write_text
from credence.training.recipe import load_recipe

EXAMPLE = ROOT / "data/example.txt"
SAVED = {
    "mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "joined files": lambda text: text.replace("\n", "\n\ufeff"),
}


def capitalised(node):
    if isinstance(node, dict):
        return {
            key.title(): value.upper() if key in ("role", "status") else capitalised(value)
            for key, value in node.items()
        }
    return list(map(capitalised, node)) if isinstance(node, list) else node


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way, tmp_path):
    readers = {
        EXAMPLE: lambda path: read_conversation(path).messages,
        ROOT / "evals/remarks/foreign.jsonl": lambda path: read_remarks([path]),
        ROOT / "tests/agents/claude_code_transcript.jsonl": lambda path: read_conversation(path).messages,
        ROOT / "training/phi2.yaml": lambda path: load_recipe(str(path)),
    }
    for clean, read in readers.items():
        (tmp_path / clean.name).write_bytes(SAVED[way](clean.read_text()).encode())
        assert read(tmp_path / clean.name) == read(clean)


def test_keys_and_labels_in_any_case_in_an_array(short_sources, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(short_sources))
    (tmp_path / "b.json").write_text(json.dumps(capitalised(short_sources), indent=1))
    assert read_sources([tmp_path / "a.json"]) == read_sources([tmp_path / "b.json"])


@given(
    st.lists(st.text('ab ,;\t"\n€').map("a{}b".format), min_size=1, max_size=4), st.sampled_from(",;\t"), st.booleans()
)
def test_labelled_claims_come_from_a_spreadsheet(tmp_path_factory, texts, delimiter, has_title):
    path = tmp_path_factory.getbasetemp() / "sheet.CSV"
    rows = [["My claims"], []] * has_title + [
        ["Label ", "Text", ""],
        *(["Ghost", text, ""] for text in texts),
        ["", ""],
    ]
    with path.open("w", newline="", encoding="utf-8-sig") as sheet:
        csv.writer(sheet, delimiter=delimiter).writerows(rows)
    assert [(one.text, one.label) for one in read_remarks([path])] == [(text, "ghost") for text in texts]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("text,label\nIt takes 1,200 a day,ghost", "line 2: more cells than columns"),
        ('text,label\n"It takes 40,ghost', "not valid CSV"),
        ("claim,kind\na,ghost", "no row names the columns label and text"),
        ("text,label,label\na,ghost,none", "two columns"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause(text, cause, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(CredenceError, match=cause):
        read_remarks([tmp_path / "a.csv"])


def test_a_key_given_twice_is_refused(tmp_path):
    (tmp_path / "a.yaml").write_text("model_name_or_path: a\ndpo: {beta: 1}\ndpo: {max_examples: 2}")
    with pytest.raises(CredenceError, match="“dpo” is given twice"):
        load_recipe(str(tmp_path / "a.yaml"))


_KEYS = [
    "role",
    "content",
    "type",
    "text",
    "message",
    "messages",
    "tool_calls",
    "function",
    "arguments",
    "input",
    "output",
]
_WORDS = [
    "user",
    "assistant",
    "text",
    "tool_use",
    "tool_result",
    "function_call",
    "function_call_output",
    "{",
    "50",
    "",
]
_JSON = st.recursive(
    st.sampled_from([*_WORDS, None, 3, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS), inner, max_size=4),
    max_leaves=8,
)
_MESSAGES = st.fixed_dictionaries({"role": st.just("user"), "content": _JSON}, optional={"tool_calls": _JSON})
_BLOCKS = st.fixed_dictionaries(
    {"type": st.sampled_from(_WORDS)}, optional=dict.fromkeys(("content", "output", "message"), _JSON | _MESSAGES)
)


@given(
    st.lists(
        _JSON
        | _MESSAGES
        | _BLOCKS
        | st.fixed_dictionaries({"role": st.just("user"), "content": st.lists(_BLOCKS, max_size=2)}),
        max_size=3,
    )
)
def test_any_json_is_read_as_messages_or_refused(tmp_path_factory, records):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(records))
    for read in (partial(as_messages, records), lambda: read_conversation(path).messages):
        with suppress(CredenceError):
            assert all(isinstance(message.content, str) for message in read())


def limited(kind, most):
    return partial(resource.setrlimit, kind, (most, most))


def test_input_past_a_limit_is_refused_under_a_cap_on_memory(project):
    with (project.root / "large.txt").open("w") as large:
        large.truncate(2**30)
    block = '[{"type": "tool_result", "content": '
    (project.root / "deep.json").write_text(f'[{{"role": "user", "content": {block * 450}"a"{"}]" * 450}}}]')
    capped = {"preexec_fn": limited(resource.RLIMIT_DATA, 300 * 2**20), "timeout": 30}
    assert "(unconfirmed)" in project.credence("compress", EXAMPLE, **capped).stdout
    for name, cause in (("large.txt", "limit of 512 MB"), ("deep.json", "nested too deeply")):
        assert cause in project.credence("compress", name, status=1, **capped).stderr


def test_a_full_disk_leaves_the_earlier_dataset_whole(project, small_data):
    command = ("data", "build", "--from", small_data / "own.jsonl", "--out", "data")
    project.credence(*command)
    before = {path.name: path.read_bytes() for path in (project.root / "data").iterdir()}
    project.env["PYTHONDONTWRITEBYTECODE"] = "1"
    full = limited(resource.RLIMIT_FSIZE, len(before["train.jsonl"]) // 2)
    assert "too large" in project.credence(*command, "--seed", 9, status=1, preexec_fn=full).stderr
    assert {path.name: path.read_bytes() for path in (project.root / "data").iterdir()} == before


def test_output_that_cannot_be_written_gets_one_line_or_none(project):
    env = {name: value for name, value in project.env.items() if name != "PYTHONUNBUFFERED"}
    reading, closed = os.pipe()
    os.close(reading)
    for target, said in (
        (os.open("/dev/full", os.O_WRONLY), "error: [Errno 28] No space left on device\n"),
        (closed, ""),
    ):
        done = subprocess.run(
            [CREDENCE, "claims"], stdout=target, stderr=subprocess.PIPE, text=True, env=env, cwd=project.root
        )
        os.close(target)
        assert (done.returncode, done.stderr) == (1, said)


def test_writing_touches_no_other_file(tmp_path):
    (tmp_path / "a.tmp").write_text("mine")
    write_text(tmp_path / "a", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.tmp": "mine", "a": "new"}


def test_a_mark_far_above_does_not_cover_a_file_with_old_line_ends(project):
    project.say("The rate limit is probably 50.")
    (project.root / "a.py").write_bytes(b"# UNVERIFIED: timeout\rTIMEOUT = 9\r\rimport os\rRATE_LIMIT = 50\r")
    assert "a.py:5" in project.credence("scan", "a.py", status=1).stdout
