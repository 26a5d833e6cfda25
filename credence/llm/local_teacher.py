"""A local model as the teacher, for questions with a few fixed answers."""

import json
from typing import Any

from tqdm.auto import tqdm

from credence.files import write_json
from credence.llm.local import LocalModel
from credence.llm.teacher import Reply, Teacher


class LocalTeacher(Teacher):
    """The schema has one field, an enum. The model picks among its options, since small ones write bad JSON."""

    price_factor = 0.0

    def _fetch(self, prompts: dict[str, str], schema: dict[str, Any]) -> None:
        ((field, options),) = schema["properties"].items()
        model = LocalModel(self.model)
        for key, prompt in tqdm(prompts.items(), desc="Asking"):
            answer = model.choose(prompt, f'{{"{field}": "', options["enum"])
            write_json(self._file(key), Reply(text=json.dumps({field: answer})))
