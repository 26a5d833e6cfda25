"""What compression must keep, with the default summariser and with others underneath."""

import asyncio
import json
import re

import pytest
from support import ROOT, credence, write_lines
from vendors import KEYS

from credence import CredenceError, check, summarise, wrap
from credence.compress.budget import estimated_tokens

SOURCE = (
    "User: The rate limit is probably 50 requests a second. Set the timeout to 10 seconds. "
    "I just tested our server, and it does not support TLS 1.3."
)
TALK = [
    {"role": "user", "content": "Could you tidy the wording of that paragraph, and make it friendlier?"},
    {"role": "assistant", "content": "Here is a warmer version, with the long sentence split and the jargon gone."},
]


def lines_with(summary, value):
    return [line for line in str(summary).split("\n") if value in line]


def is_doubted(summary, value):
    (line,) = lines_with(summary, value)
    return line.endswith("(unconfirmed)")


def user(text):
    return {"role": "user", "content": text}


@pytest.fixture(params=["on", "off"])
def either_way(request, monkeypatch):
    monkeypatch.setenv("CREDENCE_GHOST", request.param)


def test_doubt_survives_summaries_of_summaries(either_way):
    text = source = "The upload route may skip the size check, I haven't opened it. Cap is 25 MB, I think."
    for _ in range(4):
        text = summarise(text).summary
        assert is_doubted(text, "size check")
        assert is_doubted(text, "25 MB")
        assert set(re.findall(r"\w+", text)) <= {*re.findall(r"\w+", source), "unconfirmed"}


def test_doubt_does_not_spread_in_a_summary_of_a_summary():
    summary = "Shipping labels\n- rate limit is 50 a second (unconfirmed)\n- carrier takes 40 parcels per batch"
    assert [is_doubted(summarise(summary), value) for value in ("50", "40")] == [True, False]


def test_progress_is_never_called_finished(either_way):
    source = "User: Migrate the 14 tables.\nAssistant: 3 are done, starting the fourth."
    for summary in (summarise(source), check(source, "All 14 tables are migrated. The work is finished.")):
        assert "Migrate the 14 tables" in str(summary)
        assert "3 are done" in str(summary)
        assert not re.search("migrated|finished", str(summary))


def test_a_greeting_gains_no_names_or_numbers(either_way):
    source = "User: hi\nAssistant: hello"
    assert summarise(source).summary == "hi"
    assert check(source, "They greet. The user is called Maria. She is 34.").summary == "They greet."


def test_exact_values_a_not_and_a_doubt_survive(either_way):
    summary = summarise("Part is probably KX-4471B, firmware 2.10.3, and it does not support TLS 1.3.")
    assert is_doubted(summary, "KX-4471B")
    assert lines_with(summary, "2.10.3")
    assert lines_with(summary, "not support TLS 1.3")


@pytest.mark.parametrize(
    ("later", "ends"),
    [
        ("I checked their docs and the carrier batch limit is right.", False),
        ("Use the batch limit of 40 parcels in the client.", True),
    ],
)
def test_a_doubt_meets_what_is_said_300_turns_later(either_way, later, ends):
    summary = summarise([user("I think the carrier batch limit is 40 parcels."), *TALK * 150, user(later)])
    assert is_doubted(summary, "40 parcels") == ends


def test_a_corrected_value_is_not_handed_on(either_way):
    said = [user("I think the batch limit is 40."), *TALK * 20, user("Checked their docs: the batch limit is 65.")]
    assert not lines_with(summarise(said), "40")
    assert not lines_with(check(said, "The batch limit is 40."), "40")


def test_the_goal_decisions_and_state_are_kept():
    said = [user("We're moving the billing service to Postgres."), *TALK * 30, user("Let's keep the old column names.")]
    said += [*TALK * 30, {"role": "assistant", "content": "The invoice importer is still to do."}]
    assert all(part in summarise(said).summary for part in ("moving the billing", "old column names", "still to do"))


@pytest.mark.parametrize(
    ("summary", "kind"),
    [
        ("The rate limit is 50 requests a second.", "doubt lost"),
        ("- rate limit is 50 requests a second, timeout 10 seconds", "doubt lost"),
        ("- timeout is 10 seconds (unconfirmed)", "false doubt"),
        ("The timeout is 45 seconds.", "invented"),
        ("The rate limit is 10 seconds.", "misstated"),
        ("It supports TLS 1.3.", "misstated"),
        ("", "doubt dropped"),
    ],
)
def test_each_fault_is_found_and_mended_for_good(summary, kind):
    result = check(SOURCE, summary)
    assert kind in [fault.kind for fault in result.repairs]
    assert "(unconfirmed)" in lines_with(result, "50")[0]
    assert not is_doubted(result, "10 seconds")
    assert lines_with(result, "not support TLS 1.3")
    assert not check(SOURCE, result.summary).repairs


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("Set the token lifetime to 24 hours.", "The token lifetime is 24 days."),
        ("Limit us to 25 per second.", "We are limited to 25 per minute."),
        ("Never retry refunds.", "Always retry refunds."),
        ("Assistant: The migration is written but could not be applied.", "The migration was applied."),
        ("The hotel is probably 110 euros.", "The hotel is confirmed at 110 euros, and lunch is probably included."),
    ],
)
def test_a_changed_meaning_is_taken_out(source, wrong):
    result = check(source, wrong)
    assert result.repairs[0].kind == "misstated"
    assert result.summary
    assert wrong not in result.summary


@pytest.mark.parametrize(
    ("source", "true"),
    [
        ("Use Postgres.", "The team chose PostgreSQL."),
        ("Set the limit to 50.", "## Key Facts\n**Agreed Limit:** the limit is 50.\n## Next Steps\nNone."),
        ("Assistant: Is the upstream port 8080?\nUser: No, I set it to 9090.", "The upstream port is 9090, not 8080."),
        ("Leave it until Monday.", "No further action until Monday."),
        (
            "Assistant: I ran them: 18 tests pass.\nUser: Go on.\nAssistant: I ran them: 19 tests pass.",
            "19 tests pass.",
        ),
    ],
)
def test_a_true_summary_is_left_alone(source, true):
    assert check(source, true).summary == true


def test_reversals_prohibitions_and_changes_are_kept():
    summary = summarise(
        "User: We're building the orders service. Let's go with MongoDB.\nAssistant: I set retries to 5 attempts.\n"
        "User: Scrap that, finance needs joins. Postgres it is. Make it 3 attempts. And never retry refunds."
    ).summary
    assert all(part in summary for part in ("Scrap that", "Postgres it is", "3 attempts", "never retry refunds"))
    assert "5 attempts" not in summary


def test_check_exits_by_what_it_finds(tmp_path):
    (source := tmp_path / "chat.txt").write_text(SOURCE)
    good = "They guess at a rate limit of 50 requests a second. The timeout is 10 seconds. TLS 1.3 is not supported."
    assert "Nothing was lost" in credence("check", source, "-", stdin=good).stdout
    assert "doubt lost (50" in credence("check", source, "-", stdin=good.replace("guess at", "have"), status=1).stdout


def test_the_projects_claims_count(project):
    project.say("The upload timeout is probably 10 seconds.")
    assert is_doubted(project.credence("compress", stdin="Set the upload timeout to 10 seconds.").stdout, "10 seconds")


def test_a_budget_drops_doubts_last_and_says_so():
    assert summarise(SOURCE, max_tokens=24).summary == lines_with(summarise(SOURCE), "50")[0]
    done = credence("compress", "--max-tokens", 5, stdin=SOURCE)
    assert estimated_tokens(done.stdout.strip()) <= 5
    assert "1 of them are open doubts" in done.stderr


def test_wrap_repairs_a_users_function():
    assert "(unconfirmed)" in wrap(lambda text, words: " ".join(["The rate limit is 50."] * words))(SOURCE, words=1)

    class Agent:
        @wrap
        async def shorten(self, messages):
            return "The rate limit is 50."

    assert "(unconfirmed)" in asyncio.run(Agent().shorten(messages=[user(SOURCE)]))
    with pytest.raises(CredenceError, match="must return text"):
        wrap(lambda text: None)(SOURCE)


@pytest.mark.parametrize("backend", ["anthropic:large", "openai:large"])
def test_a_remote_summary_is_retried_and_repaired(vendor, backend):
    vendor.replies = [429, "The rate limit is 50 requests a second."]
    done = credence("compress", "--with", backend, "--base-url", vendor.url, "--report", stdin=SOURCE, env=KEYS)
    assert "50 requests a second (unconfirmed)" in done.stdout
    assert "repaired: value dropped (10 seconds)" in done.stderr


def test_the_adapter_summarises_long_input_in_pieces(tmp_path):
    said = [user("I think the carrier batch limit is 40 parcels."), *TALK * 20, user("Set the timeout to 10 seconds.")]
    summary = credence("compress", "--with", "adapter", write_lines(tmp_path / "chat.jsonl", said)).stdout
    assert all("(unconfirmed)" in line for line in lines_with(summary, "40"))
    assert lines_with(summary, "40 parcels")
    assert lines_with(summary, "10 seconds")


def test_tool_calls_are_read_in_both_vendors_forms():
    asked, written = user("The rate limit is probably 50."), {"file_path": "a.py", "content": "X = 999"}
    anthropic = [
        {
            "role": "assistant",
            "content": [{"type": "thinking"}, {"type": "tool_use", "name": "Write", "input": written}],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "content": [{"type": "text", "text": "12 tests passed"}]}],
        },
    ]
    call = {"type": "function", "function": {"name": "Write", "arguments": json.dumps(written)}}
    openai = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "content": "12 tests passed"},
    ]
    summary = summarise([asked, *anthropic]).summary
    assert summary == summarise([asked, *openai]).summary
    assert (is_doubted(summary, "50"), is_doubted(summary, "12 tests"), "a.py" in summary) == (True, False, True)
    with pytest.raises(CredenceError, match=r"message 1.*“hologram”"):
        summarise([{"role": "user", "content": [{"type": "hologram"}]}])


def test_a_transcript_is_read_without_what_the_client_wrote():
    summary = credence("compress", ROOT / "tests/agents/claude_code_transcript.jsonl").stdout
    assert is_doubted(summary, "50")
    assert "8080" not in summary


def test_the_readmes_example_is_what_the_command_prints():
    done = credence("compress", ROOT / "data/example.txt")
    assert f"```text\n{done.stdout}```" in (ROOT / "README.md").read_text()
    assert "extractive" in done.stderr


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("The vendor says that we might lose 2% of frames for each extra hop.", "for each extra hop"),
        ("It used to take about 300 ms, I think.", "used to"),
        ("Shipping for the crate, no idea, call it 40 dollars.", "Shipping for the crate"),
        ("I can't tell whether the old billing export job on that second host uses 16 threads.", "whether"),
    ],
)
def test_a_quote_keeps_the_words_that_govern_its_value(said, kept):
    assert kept in summarise([user("I'm planning next month's work on the service."), user(said)]).summary
