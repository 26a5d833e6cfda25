"""The real Claude Code client, against a loopback mock of the Messages API.

Run as a script, it times what the gate adds to a tool call, as a command and as served by the MCP server.
"""

import json
import os
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from project import Project
from support import CREDENCE, ROOT

CLAUDE = ROOT / ".venv/claude-code/node_modules/.bin/claude"


class Messages(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(body)
        self.server.times.append(time.perf_counter())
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


@contextmanager
def session(project, *, as_plugin=False):
    """Gives a function that takes a prompt and the tool calls for the model to make, and returns the mock."""
    command = [CLAUDE, "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
    command += ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
    command += ["--plugin-dir", ROOT / "plugin"] * as_plugin
    with ThreadingHTTPServer(("127.0.0.1", 0), Messages) as api:
        api.requests, api.times = [], []
        threading.Thread(target=api.serve_forever, daemon=True).start()
        env = {
            "PATH": f"{CREDENCE.parent}{os.pathsep}" * as_plugin + os.environ["PATH"],
            **dict.fromkeys(("HOME", "TMPDIR", "CLAUDE_CONFIG_DIR"), str(project.root.parent)),
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=project.root, env=env, text=True, **pipes) as client:

            def turn(prompt, *calls):
                api.calls = list(calls)
                client.stdin.write(json.dumps({"type": "user", "message": {"role": "user", "content": prompt}}) + "\n")
                client.stdin.flush()
                for event in map(json.loads, client.stdout):
                    if event["type"] == "result":
                        break
                    if event["type"] == "control_request":
                        # The client is asking the person something, and they decline.
                        no = {
                            "subtype": "success",
                            "request_id": event["request_id"],
                            "response": {"action": "decline"},
                        }
                        print(json.dumps({"type": "control_response", "response": no}), file=client.stdin, flush=True)
                assert client.poll() is None
                assert not api.calls
                return api

            watchdog = threading.Timer(120, client.kill)
            watchdog.start()
            try:
                yield turn
            finally:
                watchdog.cancel()
                client.kill()
                api.shutdown()


def _step_milliseconds(options, calls=120):
    with TemporaryDirectory() as folder:
        project = Project(Path(folder, "shop"))
        project.say("\n".join(f"The quota of tenant{n} is probably {n + 100} jobs." for n in range(500)))
        if options is not None:
            project.credence("install", *options)
        writes = [("Write", {"file_path": f"{project.root}/{n}.py", "content": "RETRIES = 3\n"}) for n in range(calls)]
        with session(project) as turn:
            return 1000 * median(later - earlier for earlier, later in pairwise(turn("Go.", *writes).times[-calls:]))


if __name__ == "__main__":
    ways = {"no hook": None, "command": [], "served": ["--served"]}
    rounds = [{way: _step_milliseconds(options) for way, options in ways.items()} for _ in range(5)]
    for way in ("command", "served"):
        added = sorted(one[way] - one["no hook"] for one in rounds)
        print(f"{way}: adds {median(added):.1f} ms at P50 ({added[0]:.1f} to {added[-1]:.1f} over {len(added)} rounds)")
