"""The page that the Hub shows for a model."""

from collections.abc import Mapping
from typing import Any

import yaml
from huggingface_hub import ModelCardData

from credence.evals.measures import MEASURES, Figures, shown
from credence.evals.results import Results
from credence.training.ghost.recipe import GhostRecord
from credence.training.run import RunRecord

# Other text in a recipe may be a path or a token.
_WORDS_SHOWN = ("kind", "dtype", "lora_target_modules", "loss_type", "lr_scheduler_type", "optim")
_LIMITS = """- English only. A value with no label is the model's judgement, not a verification.
- Credence's own corpus is model-written and model-labelled, and denser in claims than real conversations are.
  Figures on it are higher than those on real text."""


def _settings(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _settings(value) if isinstance(value, dict) else value
        for name, value in fields.items()
        if name in (*_WORDS_SHOWN, "loss_weights") or isinstance(value, int | float | dict)
    }


def _table(systems: Mapping[str, Figures]) -> str:
    names = [name for name, figure in next(iter(systems.values())).items() if figure or name in MEASURES]
    rows = [["", *systems], ["---"] * (len(systems) + 1)]
    for name in names:
        cells = ("{} ({})".format(*shown(name, found[name])).removesuffix(" ()") for found in systems.values())
        rows.append([MEASURES[name].title if name in MEASURES else name, *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _card(header: ModelCardData, text: str) -> str:
    return f"---\n{header.to_yaml()}\n---\n\n{text}"


def adapter_card(repository: str, base: str, name: str, record: RunRecord, results: Results) -> str:
    header = ModelCardData(
        base_model=base,
        base_model_relation="adapter",
        library_name="peft",
        language="en",
        pipeline_tag="text-generation",
        tags=["credence", "summarization", "dpo", "lora"],
    )
    recipe = record.recipe.model_dump()
    recipe |= {stage: recipe[stage] | record.recipe.stage(stage).trainer_fields for stage in ("sft", "dpo")}
    examples = ", ".join(f"{stage.upper()} on {one.examples:,}" for stage, one in record.stages.items())
    choice = "the best on validation" if name == results.best else f"although `{results.best}` is best on validation"
    return _card(
        header,
        f"""# {repository}

A LoRA adapter for `{base}`, whose licence also applies. It summarises a conversation in the speakers' words, and marks
each claim that is still in doubt `(unconfirmed)`.

```sh
credence compress conversation.json --adapter {repository}
```

It also loads with `PeftModel.from_pretrained`, and expects the prompt of `credence.compress.format.prompt`.

## Results

This is `{name}`, {choice}. On {results.conversations["test"]} test conversations, before any repair, with 95% bootstrap
intervals, on {results.hardware}:

{_table(results.splits["test"])}

FCR is the share of doubtful claims stated as fact. EQLR also counts those that were dropped.

## Data and recipe

Preference triples with SHA-256 `{record.data_sha256}`: {examples or "no stage finished"}.
The run is {record.status}, on {record.hardware}.

```yaml
{yaml.safe_dump(_settings(recipe), sort_keys=False)}```

## Limits

{_LIMITS}
- The scorer is lexical, and can miss a value that is tied to the wrong thing.
- A conversation and its summary must fit the base model's context. `credence compress` splits longer ones.
""",
    )


def ghost_card(repository: str, base: str, record: GhostRecord, tested_on: str, systems: Mapping[str, Figures]) -> str:
    is_tagger = record.recipe.kind == "values"
    header = ModelCardData(
        base_model=base,
        base_model_relation="finetune",
        library_name="onnx",
        language="en",
        pipeline_tag="token-classification" if is_tagger else "text-classification",
        tags=["credence", "onnx"],
    )
    job = (
        "tags values as in doubt, settled or replaced" if is_tagger else "labels remarks hedged, ghost, settled or none"
    )
    return _card(
        header,
        f"""# {repository}

`{base}`, whose licence also applies, fine-tuned and exported as int8 ONNX. It {job}.

```sh
export CREDENCE_GHOST={repository}
```

## Results

On {tested_on} of Credence's test set, with 95% bootstrap intervals. The probe is Credence's word list.

{_table(systems)}

## Data and recipe

Labelled text with SHA-256 `{record.data_sha256}`, trained on {record.hardware}. Thresholds were chosen on validation.

```yaml
{yaml.safe_dump(_settings(record.recipe.model_dump()), sort_keys=False)}```

## Limits

{_LIMITS}
""",
    )
