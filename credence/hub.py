"""Models by name: a folder, or `owner/name[@revision]` on the Hugging Face Hub."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from credence.errors import CredenceError

_NAME = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?:@(?P<revision>.+))?")
# Weights, settings and tokenizers. Never a pickle, and never code.
_FILES = ("*.json", "*.safetensors", "*.onnx", "*.txt", "*.jinja")
LOG_IN = "run `hf auth login`, or set HF_TOKEN"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _hub_problem(error: BaseException) -> str | None:
    """What went wrong, if it was the Hub. transformers wraps the Hub client's errors in its own."""
    from huggingface_hub import errors

    for cause in _causes(error):
        if isinstance(cause, errors.GatedRepoError):
            return f"it is gated: accept its terms on its Hub page, then {LOG_IN}"
        if isinstance(cause, errors.RevisionNotFoundError):
            return "its Hub repository has no such revision"
        if isinstance(cause, errors.RepositoryNotFoundError):
            return f"there is no such folder or Hub repository. If it is private, {LOG_IN}"
        if isinstance(cause, errors.LocalEntryNotFoundError | errors.OfflineModeIsEnabled):
            return "the Hub cannot be reached, and it is not in the cache. Connect once, and it will work offline"
    return None


@contextmanager
def explained(failure: str) -> Iterator[None]:
    from httpx2 import TransportError

    try:
        yield
    except TransportError as error:
        raise CredenceError(f"{failure}: the Hub cannot be reached ({error})") from error
    except (OSError, ValueError) as error:
        raise CredenceError(f"{failure}: {_hub_problem(error) or error}") from error


def is_hub_name(name: str) -> bool:
    """A mistyped `runs/mine` is not sent to the Hub, where a stranger might own it."""
    return bool(_NAME.fullmatch(name)) and not Path(name.partition("/")[0]).is_dir()


@cache
def is_only_in_cache(name: str) -> bool:
    """One try. By itself, transformers retries each file for half a minute before it uses the cache."""
    from httpx2 import TransportError
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    try:
        with suppress(OSError, ValueError):  # Any answer will do, and loading will report it.
            if not Path(name).exists() and isinstance(try_to_load_from_cache(name, "config.json"), str):
                get_hf_file_metadata(hf_hub_url(name, "config.json"))
    except TransportError:
        return True
    return False


def locate(name: str | Path, cached_if_holding: Sequence[str] = ()) -> Path:
    """The model's folder. The Hub is asked for its latest, unless the cache has a copy with the given files."""
    name = Path(name).as_posix()
    if not (is_hub_name(name) and (parts := _NAME.fullmatch(name))):
        return Path(name).expanduser()
    from huggingface_hub import snapshot_download

    def download(*, offline: bool) -> Path:
        repository, revision = parts.groups()
        return Path(
            snapshot_download(repository, revision=revision, allow_patterns=[*_FILES], local_files_only=offline)
        )

    with explained(f"cannot download “{name}”"):
        with suppress(FileNotFoundError):
            cached = download(offline=True) if cached_if_holding else None
            if cached and all((cached / file).exists() for file in cached_if_holding):
                return cached
        return download(offline=False)
