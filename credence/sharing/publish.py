"""What goes to the Hub. Files are named one by one, so that nothing else in a folder can follow them."""

import json
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from credence.claims.secrets import holds_a_key
from credence.data.dataset import ANNOTATIONS, SPLITS, read_dataset
from credence.errors import CredenceError
from credence.evals.results import chosen_adapter
from credence.files import read_json, read_text, shipped
from credence.hub import LOG_IN, explained, is_hub_name
from credence.llm.adapter import ADAPTER_CONFIG, ADAPTER_WEIGHTS
from credence.sharing.cards import adapter_card, ghost_card
from credence.training.ghost.recipe import GHOST_RECORD, MODEL, GhostRecord
from credence.training.run import RECORD, Run, folder_with

_CARD = "README.md"


@dataclass(frozen=True)
class Upload:
    repository: str
    files: dict[str, Path | bytes]
    kind: str = "model"

    def sizes(self) -> dict[str, int]:
        return {name: one.stat().st_size if isinstance(one, Path) else len(one) for name, one in self.files.items()}


def _base(trained_on: str, given: str | None) -> str:
    name = given or trained_on
    if Path(name).exists() or not (is_hub_name(name) or name.replace("-", "").isalnum()):
        raise CredenceError(f"the base model “{name}” is a local folder; give its Hub name with --base-model")
    return name


def _adapter(run: Run, repository: str, adapter: str | None, base_model: str | None) -> Upload:
    name, results = chosen_adapter(run, adapter)
    base = _base(run.record.recipe.model_name_or_path, base_model)
    config = json.loads(read_text(run.adapter(name) / ADAPTER_CONFIG)) | {"base_model_name_or_path": base}
    files: dict[str, Path | bytes] = {
        _CARD: adapter_card(repository, base, name, run.record, results).encode(),
        ADAPTER_CONFIG: json.dumps(config, indent=2).encode(),
        ADAPTER_WEIGHTS: run.adapter(name) / ADAPTER_WEIGHTS,
    }
    return Upload(repository, files)


def _ghost(folder: Path, repository: str, base_model: str | None) -> Upload:
    from credence.data.corpus import read_cases
    from credence.data.remarks import read_remarks
    from credence.evals.ghost import label_results, value_results
    from credence.ghost.model import SETTINGS, TOKENIZER, WEIGHTS, load_model

    record = read_json(folder / GHOST_RECORD, GhostRecord)
    base, model = _base(record.recipe.student.model_name_or_path, base_model), load_model(folder / MODEL)
    if record.recipe.kind == "values":
        cases = read_cases([shipped("evals/conversations")])
        tested_on, systems = f"{len(cases)} conversations", value_results(cases, model)
    else:
        remarks = read_remarks([shipped("evals/remarks/claims.jsonl")])
        tested_on, systems = f"{len(remarks):,} remarks", label_results(remarks, model)
    card = ghost_card(repository, base, record, tested_on, systems).encode()
    return Upload(repository, {_CARD: card, **{name: folder / MODEL / name for name in (SETTINGS, TOKENIZER, WEIGHTS)}})


def _dataset(folder: Path, repository: str) -> Upload:
    read_dataset(folder)
    paths = [folder / name for name in (_CARD, *(f"{split}.jsonl" for split in SPLITS), ANNOTATIONS)]
    for path in paths:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if holds_a_key(line.replace("\\n", "\n")):
                raise CredenceError(
                    f"{path}, line {number} holds a key or token; remove it from your data, and rebuild"
                )
    return Upload(repository, {path.name: path for path in paths}, "dataset")


def prepare(folder: Path, repository: str, adapter: str | None = None, base_model: str | None = None) -> Upload:
    try:
        validate_repo_id(repository)
    except HFValidationError as error:
        raise CredenceError(f"“{repository}” cannot name a repository: {error}") from error
    if "/" not in repository:
        raise CredenceError(f"write the repository as OWNER/{repository}")
    if (folder / "train.jsonl").is_file():
        return _dataset(folder, repository)
    for place in (folder, folder_with(RECORD, folder), folder_with(GHOST_RECORD, folder), folder.parent):
        if (place / RECORD).is_file() and place != folder.parent:
            return _adapter(Run.open(place), repository, adapter, base_model)
        if (place / GHOST_RECORD).is_file():
            return _ghost(place, repository, base_model)
    raise CredenceError(f"{folder} is not the folder of a run, of a ghost model or of a dataset")


def send(upload: Upload, *, public: bool) -> str:
    """Returns the repository's address."""
    if not get_token():
        raise CredenceError(f"publishing needs a Hugging Face token that may write: {LOG_IN}")
    api, name, kind = HfApi(), upload.repository, upload.kind
    with explained(f"cannot publish to “{name}”"):
        address = api.create_repo(name, private=not public, repo_type=kind, exist_ok=True)
        is_private = api.repo_info(name, repo_type=kind).private
        if not is_private and not public:
            raise CredenceError(f"{name} exists and is public, so nothing was sent; add --public, or use another name")
        if is_private and public:
            raise CredenceError(f"{name} is private; open it, with all its history, in its settings on the Hub")
        files = [CommitOperationAdd(path, content) for path, content in upload.files.items()]
        api.create_commit(name, files, commit_message="Publish with Credence", repo_type=kind)
    return str(address)
