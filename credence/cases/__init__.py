"""The case ledger: what is believed, on what evidence, and whether what was decided still stands."""

from credence.cases.facade import Credence, Ledger, Tool, build_tools, create_credence
from credence.cases.judge import ChatJudge, Contradiction, Judge
from credence.cases.rules import RulesEngine

__all__ = [
    "ChatJudge",
    "Contradiction",
    "Credence",
    "Judge",
    "Ledger",
    "RulesEngine",
    "Tool",
    "build_tools",
    "create_credence",
]
