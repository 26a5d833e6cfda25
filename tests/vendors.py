"""A loopback server that follows the vendors' documented wire formats."""

import json
import os
from http.server import BaseHTTPRequestHandler

KEYS = {**os.environ, "ANTHROPIC_API_KEY": "test", "OPENAI_API_KEY": "test", "NO_PROXY": "127.0.0.1"}


class Vendor(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def answer(self, params):
        self.server.asked.append(params)
        reply = self.server.replies.pop(0)
        return reply if isinstance(reply, str) else json.dumps(reply)

    def message(self, params):
        if "output_config" in params:
            assert params["output_config"]["format"]["schema"]["additionalProperties"] is False
        text = self.answer(params)
        stop = "refusal" if text == "refuse" else "end_turn"
        return {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "text", "text": text}],
            "stop_reason": stop,
            "usage": {"input_tokens": 300, "output_tokens": 10},
        }

    def batch(self, status):
        return {"id": "msgbatch_1", "processing_status": status, "results_url": f"{self.server.url}/results"}

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.replies[:1] == [429]:
            self.send({"error": {"message": "slow down"}}, self.server.replies.pop(0))
        elif self.path == "/v1/messages":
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
