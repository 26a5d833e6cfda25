"""The real vendor clients against a loopback server that follows their documented wire formats."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import credence, read_lines, write_lines

KEYS = {**os.environ, "ANTHROPIC_API_KEY": "test", "OPENAI_API_KEY": "test", "NO_PROXY": "127.0.0.1"}


class Vendor(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def answer(self, params):
        self.server.asked.append(params)
        reply = self.server.replies.pop(0)
        return reply if isinstance(reply, str) else json.dumps(reply)

    def message(self, params):
        assert params["output_config"]["format"]["schema"]["additionalProperties"] is False
        text = self.answer(params)
        stop = "refusal" if text == "refuse" else "end_turn"
        return {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "text", "text": text}],
            "stop_reason": stop,
        }

    def batch(self, status):
        return {"id": "msgbatch_1", "processing_status": status, "results_url": f"{self.server.url}/results"}

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/v1/messages":
            self.send(self.message(body))
        elif self.path == "/v1/messages/batches":
            self.server.results = [
                {
                    "custom_id": request["custom_id"],
                    "result": {"type": "succeeded", "message": self.message(request["params"])},
                }
                for request in reversed(body["requests"])
            ]
            self.send(self.batch("in_progress"))
        elif self.server.down and len(self.server.asked) >= 3:
            self.send({"error": {"message": "out of credit"}}, 402)
        else:
            assert self.path == "/chat/completions"
            text = self.answer(body)
            message = {"content": None, "refusal": "No."} if text == "refuse" else {"content": text}
            self.send({"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}]})

    def do_GET(self):
        if self.server.down:
            self.send({"type": "error", "error": {"type": "billing_error", "message": "out of credit"}}, 402)
        elif self.path == "/results":
            self.send("\n".join(map(json.dumps, self.server.results)))
        else:
            self.send(self.batch("ended"))


@pytest.fixture
def vendor(short_sources):
    server = HTTPServer(("127.0.0.1", 0), Vendor)
    server.url, server.asked, server.down = f"http://127.0.0.1:{server.server_port}", [], False
    server.replies = [*short_sources[:5], "refuse", "{cut", {**short_sources[5], "gist": "not in the text"}]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def build(vendor, provider, out, *more, status=0):
    teacher = ("--teacher", f"{provider}:large", "--base-url", vendor.url)
    return credence("data", "build", "--out", out, *teacher, *more, status=status, env=KEYS)


def test_the_estimate_comes_before_any_request(vendor, tmp_path):
    done = build(vendor, "anthropic", tmp_path, "--new", 8, status=1)
    assert "Estimated cost: $0.1" in done.stderr
    assert not vendor.asked


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_stopped_build_resumes_and_verifies_each_item(vendor, tmp_path, provider, short_sources):
    options = ("--from", write_lines(tmp_path / "own.jsonl", short_sources[8:]), "--new", 8, "--yes")
    vendor.down = True
    assert "out of credit" in build(vendor, provider, tmp_path / "out", *options, status=1).stderr
    vendor.down = False
    report = build(vendor, provider, tmp_path / "out", *options).stderr
    assert len(vendor.asked) == 8
    for part in ("Kept 5 of the teacher's 8", "refusal: 1", "bad JSON: 1", "bad annotation: 1"):
        assert part in report
    ids = {source["id"] for source in read_lines(tmp_path / "out/annotations.jsonl")}
    assert sum(name.startswith("teacher-") for name in ids) == 5
    credence("data", "verify", tmp_path / "out")


def test_a_teacher_annotates_own_conversations(vendor, tmp_path, short_sources):
    bare = {"id": "mine", "messages": short_sources[0]["messages"]}
    own = write_lines(tmp_path / "own.jsonl", [bare, *short_sources[1:4]])
    assert "pass --teacher" in credence("data", "build", "--from", own, "--out", tmp_path / "out", status=1).stderr
    vendor.replies = [{**short_sources[0], "messages": []}]
    build(vendor, "openai", tmp_path / "out", "--from", own, "--yes")
    mine = next(source for source in read_lines(tmp_path / "out/annotations.jsonl") if source["id"] == "mine")
    assert (mine["messages"], mine["gist"]) == (bare["messages"], short_sources[0]["gist"])
