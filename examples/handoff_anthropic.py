"""Two agents on Anthropic's SDK. Run: python examples/handoff_anthropic.py MODEL"""

import sys

from anthropic import Anthropic

from credence import CredenceRegistry, HandoffMonitor

client, monitor = Anthropic(), HandoffMonitor(CredenceRegistry(":memory:"))


def ask(request: str) -> str:
    messages = [{"role": "user", "content": request}]
    reply = client.messages.create(model=sys.argv[1], max_tokens=1024, messages=messages)
    return "".join(block.text for block in reply.content if block.type == "text")


research = ask("From memory, what is the rate limit of the Parcelhop API? Say how sure you are.")
brief = monitor.handoff(research, ask(f"Turn this into a one-line brief:\n{research}"), agent="researcher")
print(brief)
print(ask(f"Write a client for this API.\n{brief}"))
