import json

import pytest
from project import GATE, OBSERVER

LIMIT = "The rate limit is probably 50."
TWO = "I think the rate limit is 50 and the upload timeout is 45 seconds."


def test_a_claim_is_registered_from_an_empty_project(project):
    assert "c1" in project.say("hi", LIMIT)["hookSpecificOutput"]["additionalContext"]
    (claim,) = project.claims()
    wanted = {"subject": "rate limit", "values": ["50"], "doubt": "probably", "speaker": "person", "kind": "limit"}
    assert claim | wanted == claim
    assert (project.store.stat().st_mode & 0o777, project.store.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert not project.process("git", "status", "--porcelain").stdout


def test_subfolders_and_worktrees_share_the_claims(project, tmp_path):
    (project.root / "src").mkdir()
    project.say(LIMIT, cwd=project.root / "src")
    project.process("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "a")
    project.process("git", "worktree", "add", tmp_path / "tree")
    assert project.write("RATE_LIMIT = 50")
    assert project.write("RATE_LIMIT = 50", cwd=tmp_path / "tree")


@pytest.mark.parametrize(
    ("prompts", "statuses"),
    [
        ([LIMIT, "checked their docs, it's 100"], {"50": "corrected", "100": "confirmed"}),
        ([LIMIT, "fix the import order", "Confirmed with support: the rate limit is 50."], {"50": "confirmed"}),
        ([LIMIT, "I just checked and I was right"], {"50": "confirmed"}),
        ([LIMIT, "I still need to confirm it"], {"50": "unconfirmed"}),
        ([LIMIT, "Can you confirm the rate limit is 50?"], {"50": "unconfirmed"}),
        ([LIMIT, "Set the rate limit to 50.", "The rate limit is 50."], {"50": "unconfirmed"}),
        ([LIMIT, "I checked the docs but couldn't find the rate limit"], {"50": "unconfirmed"}),
        ([LIMIT, "Confirmed, the staging deploy and the login page work."], {"50": "unconfirmed"}),
        ([LIMIT, "Verified, it's 50.", "Hmm, not sure about that rate limit any more"], {"50": "unconfirmed"}),
        ([LIMIT, "I ran the tests and 50 passed"], {"50": "unconfirmed"}),
        ([LIMIT, "I checked, we have 50 users"], {"50": "unconfirmed"}),
        ([LIMIT, "I checked our config and the rate limit is 50 there"], {"50": "unconfirmed"}),
        ([LIMIT, "Once I've confirmed the rate limit of 50 we can ship."], {"50": "unconfirmed"}),
        ([LIMIT, "I checked the docs, the page size is 100"], {"50": "unconfirmed"}),
        ([LIMIT, "Checked their docs, the timeout is 30 seconds"], {"50": "unconfirmed"}),
        ([LIMIT, "Verified, it's 50.", "Not sure why the rate limit test fails, can you look?"], {"50": "confirmed"}),
        ([LIMIT, "Verified, it's 50.", "c1 is still unconfirmed"], {"50": "unconfirmed"}),
        (
            [LIMIT, "credence verify c1 60", "credence verify c1 70"],
            {"50": "corrected", "60": "corrected", "70": "confirmed"},
        ),
        ([TWO, "The docs confirm the timeout."], {"50": "unconfirmed", "45 seconds": "confirmed"}),
        ([TWO, "I checked, both are right"], {"50": "confirmed", "45 seconds": "confirmed"}),
        ([TWO, "checked, it's right"], {"50": "unconfirmed", "45 seconds": "unconfirmed"}),
        ([TWO, "/credence:verify c2 60"], {"50": "unconfirmed", "45 seconds": "corrected", "60 seconds": "confirmed"}),
        (["The belt moves 40 boxes an hour.", "that was a guess btw"], {"40 boxes an hour": "unconfirmed"}),
        (["Maybe make the sidebar 300 px?", "What is 6 times 7?", "I think that looks nicer."], {}),
    ],
)
def test_plain_words(project, prompts, statuses):
    project.say(*prompts)
    assert project.statuses() == statuses


def test_a_correction_frees_the_new_value_and_keeps_the_old_blocked(project):
    project.say(LIMIT)
    project.credence("verify", "c1", "100")
    assert "corrected it to 100" in project.write("RATE_LIMIT = 50")
    assert not project.write("RATE_LIMIT = 100")
    project.credence("verify", "c1")
    assert not project.write("RATE_LIMIT = 50")
    assert project.write("RATE_LIMIT = 100")


def test_the_models_find_a_ghost_and_only_load_when_there_may_be_one(project):
    project.env["CREDENCE_GHOST"] = "on"
    project.say("The carrier takes 40 parcels per batch.", "Set the timeout to 30 seconds.", "A byte has 8 bits.")
    assert [(claim["values"], claim["label"]) for claim in project.claims()] == [(["40 parcels"], "ghost")]
    command = (OBSERVER.with_name("python"), "-X", "importtime", "-m", "credence.observer")
    for prompt in ("Run the tests and fix parse_row in main.py", "Set the retries to 3"):
        assert "onnxruntime" not in project.process(*command, stdin=json.dumps({"prompt": prompt})).stderr


def test_a_model_that_fails_is_said_and_the_probe_carries_on(project):
    project.env["CREDENCE_GHOST"] = str(project.root / "gone")
    assert "not a model folder" in project.say(LIMIT)["systemMessage"]
    assert project.write("RATE_LIMIT = 50")


def test_a_long_prompt_is_read_to_its_end(project):
    log = "".join(f"2026-03-04 10:00:{n % 60:02} WARN probably slow: {n} ms\n" for n in range(20_000))
    alike = "".join(f"The limit of shard{n} is probably {n + 1000}.\n" for n in range(40))
    project.say(f"{log}```\n# maybe 9 retries\n```\n{alike}{LIMIT}")
    assert list(project.statuses()) == [*(str(n + 1000) for n in range(40)), "50"]


def test_our_own_words_fed_back_change_nothing(project):
    reminder = project.say("iirc the quota is 600/min")["hookSpecificOutput"]["additionalContext"]
    briefing = project.hook(GATE, hook_event_name="SessionStart")["hookSpecificOutput"]["additionalContext"]
    project.say(*[reminder] * 5, briefing, project.write("QUOTA = 600"), project.credence("claims").stdout)
    assert project.statuses() == {"600/min": "unconfirmed"}


def test_only_a_persons_words_clear(project):
    confirmation = "Checked the docs: the rate limit is 50, confirmed."
    project.say(LIMIT, f"<task-notification>\n<summary>{confirmation}</summary>\n</task-notification>")
    project.call("CronCreate", cron="* * * * *", prompt=confirmation)
    project.say(confirmation)
    project.say("I verified the rate limit", source="loop_wakeup")
    assert project.statuses() == {"50": "unconfirmed"}


def test_answers_to_the_agents_questions_count(project):
    def answer(question, text):
        response = {"answers": {question: text}}
        project.hook(OBSERVER, hook_event_name="PostToolUse", tool_name="AskUserQuestion", tool_response=response)

    answer("Which rate limit?", "probably 75, not sure")
    answer("Have you confirmed that the rate limit is 75?", "No")
    assert project.write("RATE_LIMIT = 75")
    answer("Is the rate limit 75?", "Yes, I checked")
    assert not project.write("RATE_LIMIT = 75")


@pytest.mark.parametrize(
    ("before", "secret"),
    [
        ("my key is ", "sk-ant-api03-" + "aB3x" * 10),
        ("AWS_ACCESS_KEY_ID=", "AKIA" + "QWERTY12" * 2),
        ("the password for staging is probably ", "marlinspike"),
        ("DB_PASSWORD=", "'correct horse'"),
        ("use postgres://app:", "Tr0ub4dor@db/x"),
        ("Authorization: Bearer ", "abc123def456"),
        ("log in with bob / ", "Tulip6Road"),
        ("redis-cli -a ", "birchmoon"),
        ("try ", "Zebra!Cake77"),
        ("api token: ", "zq81hhpl0a"),
        ("", "9f86d081884c7d659a2feaa0c55ad015"),
    ],
)
def test_secrets_never_reach_the_disk(project, before, secret):
    project.say(f"{before}{secret} and the token lifetime is probably 45 minutes", f"{before}{secret}")
    assert project.write(f"TOKEN_MINUTES = 45  # {secret}")
    stored = b"".join(path.read_bytes() for path in project.store.parent.iterdir()).lower()
    assert secret.strip("'")[:5].lower().encode() not in stored


def test_open_claims_reach_the_agent_within_the_limit_the_latest_first(project):
    project.say("\n".join(f"The quota of tenant{n} is probably {n + 100} jobs." for n in range(200)), LIMIT)
    starts = [{"hook_event_name": "SessionStart", "source": one} for one in ("startup", "resume", "clear", "compact")]
    outputs = [project.hook(GATE, **start) for start in (*starts, {"hook_event_name": "SubagentStart"})]
    texts = [output["hookSpecificOutput"]["additionalContext"] for output in outputs]
    for text in (*texts, project.process(GATE, stdin='{"hook_event_name": "PreCompact"}').stdout):
        lines = text.splitlines()
        assert len(text) < 10_000
        assert lines[0].startswith("[credence]")
        assert LIMIT in lines[1]
        assert f"And {201 - len(lines) + 2} more" in lines[-1]
