import json
import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from credence.agents.rehearsal import rehearsal
from credence.claims.forms import forms_of
from credence.claims.literals import LITERAL, readings
from credence.claims.secrets import without_secrets
from credence.claims.stated import stated_values
from credence.guard.shell import pipelines

seeded = settings(derandomize=True, deadline=None, max_examples=200)
PIECES = (
    "probably|checked|not|50|0|1e99|9e999|.5|1,000|2:30|pm|May|0x|k|%|$|-|to|or|per|min|hours|a|half|hundred|two|**|<<|/"
    "|*|'|\"|`|\\|\n|;|(|EOF|>|sed -i s/|rate limit|password is|٣|²|İ|\ud83d|\0| | | | |.|,|?"
)
jumbles = st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map("".join)


@seeded
@given(st.integers(1, 10**9), st.sampled_from(["{}", "{:,}", "{:_}", "{}.0", "{:#x}", "{}L", "{} * 1"]))
def test_a_number_said_is_found_however_it_is_written(number, spelling):
    sentence = f"it is {number:,} rows"
    ((place, _),) = stated_values(sentence)
    (literal,) = LITERAL.findall(f"x = {spelling.format(number)};")
    assert readings(literal)[0][0] in forms_of(place.of(sentence))


@seeded
@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1), min_size=1, max_size=5))
def test_quoted_words_come_back_whole(words):
    ((command,),) = pipelines(shlex.join(["echo", *words]))
    assert command.words == ["echo", *words]


@seeded
@given(jumbles, jumbles)
def test_no_text_breaks_a_hook(prompt, written):
    with rehearsal(CREDENCE_GHOST="off") as project:
        for said in ("The rate limit is probably 50.", f"maybe the fee is {prompt}", prompt):
            project.say(said)
        for refusal in (project.call("Bash", {"command": written}), project.call("Write", {"content": written})):
            assert all(line.startswith("[credence") for line in refusal.splitlines()), json.dumps(refusal)


def test_talk_about_secrets_is_kept():
    for text in (
        "the token is probably valid for 30 minutes",
        "password length is 12, and the key is AES256GCM",
        "the API key header is X-Api-Key",
        "passwords are hashed with bcrypt",
        "the reset pin is 12",
    ):
        assert without_secrets(text) == text
