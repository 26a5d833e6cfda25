"""Summaries that keep their doubt, and the pipeline that trains them."""

import os

# onnxruntime's own builds report to Microsoft and store a device id, unless this is set before they start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Loaded on first use: the hooks import this package too, and need none of these.
_HOMES = {
    "ContextManager": "agents.manager",
    "CredenceMemory": "agents.library",
    "CredenceRegistry": "agents.library",
    "HandoffMonitor": "agents.handoff",
    "CredenceError": "errors",
    "compact": "compress.compacting",
    **dict.fromkeys(("build_tools", "create_credence"), "cases"),
    **dict.fromkeys(("check", "summarise", "wrap"), "compress.compressor"),
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from credence.agents.handoff import HandoffMonitor as HandoffMonitor
    from credence.agents.library import CredenceMemory as CredenceMemory
    from credence.agents.library import CredenceRegistry as CredenceRegistry
    from credence.agents.manager import ContextManager as ContextManager
    from credence.cases import build_tools as build_tools
    from credence.cases import create_credence as create_credence
    from credence.compress.compacting import compact as compact
    from credence.compress.compressor import check as check
    from credence.compress.compressor import summarise as summarise
    from credence.compress.compressor import wrap as wrap
    from credence.errors import CredenceError as CredenceError


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'credence' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module(f"credence.{_HOMES[name]}"), name)
