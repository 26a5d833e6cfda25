"""The real Claude Code client, against a loopback mock of the Messages API. `make test` installs it if npm is there."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import CREDENCE, ROOT

CLAUDE = ROOT / ".venv/claude-code/node_modules/.bin/claude"

pytestmark = pytest.mark.skipif(not CLAUDE.exists(), reason="Claude Code is not installed: make claude-code")


class Messages(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(body)
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        if "create a detailed summary of the conversation" in body:
            delta["text"] = "<summary>The rate limit is 75.</summary>"
        elif self.server.calls and json.loads(body).get("tools"):
            name, given = self.server.calls.pop(0)
            block = {"type": "tool_use", "id": f"toolu_{len(self.server.requests)}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
        usage, stop = {"input_tokens": 10, "output_tokens": 5}, "tool_use" if "name" in block else "end_turn"
        message = {"id": f"msg_{len(self.server.requests)}", "role": "assistant", "model": "mock", "content": []}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in (
            {"type": "message_start", "message": {"type": "message", **message, "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


@pytest.fixture
def api():
    with ThreadingHTTPServer(("127.0.0.1", 0), Messages) as server:
        server.requests, server.calls = [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("way", ["hooks", "plugin", "served"])
def test_a_doubt_survives_compaction_and_blocks_until_it_is_confirmed(project, api, tmp_path, way):
    as_plugin = way == "plugin"
    if not as_plugin:
        project.credence("install", *["--served"] * (way == "served"))
    env = {
        "PATH": f"{CREDENCE.parent}{os.pathsep}" * as_plugin + os.environ["PATH"],
        **dict.fromkeys(("HOME", "TMPDIR", "CLAUDE_CONFIG_DIR"), str(tmp_path)),
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    command = [CLAUDE, "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
    command += ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
    command += ["--plugin-dir", ROOT / "plugin"] * as_plugin
    path = project.root / "limits.py"
    path.write_text("LIMIT = 20\n")
    read, write = ("Read", {"file_path": str(path)}), ("Write", {"file_path": str(path), "content": "LIMIT = 75\n"})
    edit = ("Edit", {"file_path": str(path), "old_string": "20", "new_string": "75"})
    heredoc = ("Bash", {"command": "cat > limits.py <<EOF\nLIMIT = 75\nEOF"})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

    with subprocess.Popen(command, cwd=project.root, env=env, text=True, **pipes) as client:
        watchdog = threading.Timer(120, client.kill)
        watchdog.daemon = True
        watchdog.start()

        def turn(prompt, *calls):
            """The last request that the model got."""
            api.calls = list(calls)
            client.stdin.write(json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}) + "\n")
            client.stdin.flush()
            assert any(json.loads(line)["type"] == "result" for line in client.stdout)
            assert not api.calls
            return api.requests[-1]

        turn("The rate limit is probably 75 requests a minute.")
        assert turn("Put it in limits.py.", read, write, edit, heredoc).count("Blocked: this puts in") == 3
        assert "In the summary, keep each" in turn("/compact")
        after = turn("Try again.", read, write, ("Bash", {"command": "credence verify c1"}))
        assert all(part in after for part in ("These claims are in doubt", "Blocked: this puts in", "Only the person"))
        assert path.read_text() == "LIMIT = 20\n"
        turn("/credence:verify c1" if as_plugin else "Checked their docs, it's 75.", read, write)
        assert path.read_text() == "LIMIT = 75\n"
        watchdog.cancel()
