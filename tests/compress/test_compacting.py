import json

import pytest

from credence import compact

SAID = [
    "Move the invoice export to the new bucket.",
    "Never log customer emails.",
    "Use httpx, not requests.",
    "Their rate limit is probably 100 requests a minute.",
    "The backfill has to wait until the index is on production.",
    *["Go on with the next part, and tell me how it went."] * 25,
]


def step(style, number):
    name, given = f"call{number}", {"file_path": f"part{number % 9}.py"}
    if style == "openai":
        call = {"id": name, "type": "function", "function": {"name": "Write", "arguments": json.dumps(given)}}
        return [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": name, "content": "ok"},
        ]
    return [
        {"role": "assistant", "content": [{"type": "tool_use", "id": name, "name": "Write", "input": given}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": name, "content": "ok"}]},
    ]


@pytest.mark.parametrize("style", ["openai", "anthropic"])
def test_a_loop_stays_valid_and_keeps_its_rules_through_many_compactions(style):
    system = {"role": "system", "content": "Never push to main."}
    messages, compactions = [system], 0
    for number, said in enumerate(SAID):
        for new in (
            [{"role": "user", "content": said}],
            step(style, number),
            [{"role": "assistant", "content": "Ok."}],
        ):
            before, messages = messages + new, compact(messages + new, 700)
            compactions += messages != before
            assert (messages[0], messages[1]["role"], messages[-1]) == (system, "user", new[-1])
            assert all(json.dumps(messages).count(f'"call{one}"') in (0, 2) for one in range(len(SAID)))
    summary = messages[1]["content"]
    assert compactions > 4
    assert all(part.rstrip(".") in summary for part in (*SAID[:3], SAID[4], "100 requests a minute (unconfirmed)"))
    assert (summary.count("Files that"), summary.count(".py")) == (1, 9)
