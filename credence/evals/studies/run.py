"""Running a study. Everything that a model or a rival writes is saved, so a second run only scores it again."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from credence.compress.compressor import check
from credence.compress.conversation import Message
from credence.data.corpus import Case
from credence.errors import CredenceError
from credence.evals.measures import Figures, Sample, figures
from credence.evals.studies import material, systems
from credence.evals.studies.plot import draw
from credence.evals.studies.systems import Conversations, System
from credence.files import read_records, write_json, write_records
from credence.llm.hardware import detect_hardware
from credence.llm.loading import load_tokenizer
from credence.llm.local import encode

log = logging.getLogger(__name__)

DEFAULT_BACKEND = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
STUDIES: dict[str, Callable[[], list[Case]]] = {
    "faithfulness": material.conversations,
    "downstream": material.conversations,
    "ghosts": material.ghosts,
    "long-session": material.long_sessions,
    "chain": material.conversations,
    "debugging": material.debugging,
    "cross-session": material.conversations,
    "adversarial": material.adversarial,
}
_HOPS = 3


class StudyResults(BaseModel):
    format: Literal[1] = 1
    study: str
    cases: int
    hardware: str
    systems: dict[str, Figures]


class _Saved(BaseModel):
    text: str


@dataclass(frozen=True)
class Study:
    name: str
    backends: Sequence[str]
    out: Path
    base_url: str | None = None
    llmlingua: Path | None = None

    def _saved(self, title: str, inputs: object, work: Callable[[], list[str]]) -> list[str]:
        key = hashlib.sha256(repr((title, self.base_url, inputs)).encode()).hexdigest()[:24]
        if not (path := self.out / "generated" / f"{key}.jsonl").exists():
            log.info("Running %s.", title)
            write_records(path, (_Saved(text=text) for text in work()))
        return [one.text for one in read_records(path, _Saved)]

    def _writers(self) -> Iterator[tuple[str, System]]:
        """Those whose summaries are scored both as they are and repaired."""
        is_wide = self.name == "faithfulness"
        if is_wide:
            yield "truncation", systems.truncation
        for backend in self.backends:
            yield backend.rpartition("/")[2], systems.prompted(backend, self.base_url)
            if is_wide:
                yield (
                    f"{backend.rpartition('/')[2]}, asked to keep doubt",
                    systems.prompted(backend, self.base_url, keeps_doubt=True),
                )
        if self.llmlingua:
            yield "LLMLingua-2", systems.by_llmlingua(self.llmlingua)
        if is_wide and self.backends:
            yield "adapter", systems.adapter

    def _systems(self) -> Iterator[tuple[str, System]]:
        def saved(title: str, write: System, conversations: Conversations) -> list[str]:
            return self._saved(title, conversations, lambda: write(conversations))

        def repaired(write: System, conversations: Conversations) -> list[str]:
            pairs = zip(conversations, write(conversations), strict=True)
            return [check(list(messages), summary).summary for messages, summary in pairs]

        yield "sliding window", systems.sliding_window
        for title, write in self._writers():
            yield title, partial(saved, title, write)
            yield f"{title} + repair", partial(repaired, partial(saved, title, write))
        yield "extractive (default)", systems.extractive
        if self.name == "cross-session":
            yield "memory", systems.memory

    def _answered(self, cases: Sequence[Case], summaries: list[str]) -> Iterator[tuple[Case, str]]:
        """One question for each claim. The answer is scored in the summary's place."""
        asked = [
            (case, claim, summary) for case, summary in zip(cases, summaries, strict=True) for claim in case.claims
        ]
        requests = [
            f"Notes:\n{notes}\n\nFrom the notes, in one sentence: what is the {one.subject}?" for _, one, notes in asked
        ]
        answerer = self.backends[0]
        answers = self._saved(
            answerer, requests, lambda: systems.chat_named(answerer, self.base_url).answer_all(requests)
        )
        for (case, claim, _), answer in zip(asked, answers, strict=True):
            yield case.model_copy(update={"claims": [claim]}), answer

    def _outputs(self, system: System, cases: Sequence[Case]) -> list[tuple[Case, str]]:
        summaries = system([case.messages for case in cases])
        for _ in range(_HOPS - 1 if self.name == "chain" else 0):
            summaries = system([[Message(role="user", content=summary or "-")] for summary in summaries])
        return list(
            self._answered(cases, summaries) if self.name == "downstream" else zip(cases, summaries, strict=True)
        )

    def run(self, most_cases: int | None, own_cases: Sequence[Case] = ()) -> StudyResults:
        if self.name not in STUDIES:
            raise CredenceError(f"“{self.name}” is no study: give one of {', '.join(STUDIES)}")
        if self.name == "downstream" and not self.backends:
            raise CredenceError("the downstream study needs a back end to answer its questions")
        cases, tokenizer = (
            (own_cases or STUDIES[self.name]())[:most_cases],
            load_tokenizer(DEFAULT_BACKEND.removeprefix("local:")),
        )
        samples = {
            title: [
                Sample(
                    system=title,
                    split=self.name,
                    id=str(case.id),
                    summary=text,
                    stopped=True,
                    tokens_in=len(encode(tokenizer, case.text)),
                    tokens_out=len(encode(tokenizer, text)),
                    check=case.check(text),
                )
                for case, text in self._outputs(system, cases)
            ]
            for title, system in self._systems()
        }
        left_out = ("cut_off", "ratio") if self.name == "downstream" else ("cut_off",)
        found = {
            title: {k: v for k, v in figures(rows).items() if k not in left_out} for title, rows in samples.items()
        }
        results = StudyResults(study=self.name, cases=len(cases), hardware=detect_hardware().description, systems=found)
        write_records(self.out / "samples.jsonl", (row for rows in samples.values() for row in rows))
        write_json(self.out / "results.json", results)
        draw(found, self.out / "plot.png")
        return results
