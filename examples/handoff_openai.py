"""Two agents on OpenAI's SDK. Run: python examples/handoff_openai.py MODEL"""

import sys

from openai import OpenAI

from credence import CredenceRegistry, HandoffMonitor

client, monitor = OpenAI(), HandoffMonitor(CredenceRegistry(":memory:"))


def ask(request: str) -> str:
    messages = [{"role": "user", "content": request}]
    return client.chat.completions.create(model=sys.argv[1], messages=messages).choices[0].message.content


research = ask("From memory, what is the rate limit of the Parcelhop API? Say how sure you are.")
brief = monitor.handoff(research, ask(f"Turn this into a one-line brief:\n{research}"), agent="researcher")
print(brief)
print(ask(f"Write a client for this API.\n{brief}"))
