"""A LangGraph pipeline with the monitor as a node. Its agents are scripted, so it needs no key."""

from typing import TypedDict

from langgraph.graph import START, StateGraph

from credence import CredenceRegistry, HandoffMonitor

monitor = HandoffMonitor(CredenceRegistry(":memory:"))


class Work(TypedDict, total=False):
    research: str
    brief: str


def researcher(work: Work) -> Work:
    return {"research": "The rate limit is probably 50 requests a minute, but I could not open their docs."}


def planner(work: Work) -> Work:
    return {"brief": "Build a client. The rate limit is 50 requests a minute."}


def keep_doubt(work: Work) -> Work:
    return {"brief": monitor.handoff(work["research"], work["brief"], agent="researcher")}


graph = StateGraph(Work).add_sequence([researcher, planner, keep_doubt]).add_edge(START, "researcher").compile()
print(graph.invoke({})["brief"])
