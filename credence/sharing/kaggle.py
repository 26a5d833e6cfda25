"""A folder that `kaggle kernels push` takes. Push sends only the notebook, so a wheel travels as a private dataset."""

import json
import re
import shutil
from pathlib import Path

from credence.errors import CredenceError
from credence.files import read_text, shipped, write_text

_METADATA = "kernel-metadata.json"
_SETTING = "SOURCE = "


def stage(name: str, user: str, source: str, out: Path, *, resume: bool) -> list[list[str]]:
    """Returns the commands that send it."""
    known = sorted(path.parent.name for path in shipped("kaggle").glob(f"*/{_METADATA}"))
    if name not in known:
        raise CredenceError(f"no notebook “{name}”: choose {' or '.join(known)}")
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", user):
        raise CredenceError(f"“{user}” is not a Kaggle user name")
    is_wheel = source.endswith(".whl") and Path(source).is_file()
    if not is_wheel and not re.match(r"(git\+)?https://", source):
        raise CredenceError(f"--source {source}: give a wheel that exists, or a git URL that starts with https://")
    if re.search(r"://[^/]*@", source):
        raise CredenceError("--source holds a login, which would be saved in the notebook; use a wheel")
    # Staging again keeps the user's edits.
    origin = out if (out / f"{name}.ipynb").exists() and (out / _METADATA).exists() else shipped("kaggle") / name
    metadata, notebook = (json.loads(read_text(origin / file)) for file in (_METADATA, f"{name}.ipynb"))
    metadata["id"] = f"{user}/{metadata['id'].partition('/')[2]}"
    wheel = f"{user}/credence-wheel"
    for field, own, is_wanted in (("kernel_sources", metadata["id"], resume), ("dataset_sources", wheel, is_wheel)):
        metadata[field] = [one for one in metadata[field] if one != own] + [own] * is_wanted
    commands = [["kaggle", "kernels", "push", "-p", str(out)]]
    if is_wheel:
        dataset = {"id": wheel, "title": "credence-wheel", "licenses": [{"name": "other"}]}
        write_text(out / "wheel" / "dataset-metadata.json", json.dumps(dataset, indent=1))
        shutil.copyfile(source, out / "wheel" / Path(source).name)
        commands.insert(0, ["kaggle", "datasets", "create", "-p", str(out / "wheel")])
        source = f"/kaggle/input/**/{Path(source).name}"
    elif not source.startswith("git+") and not source.endswith(".whl"):
        source = f"git+{source}"
    for cell in notebook["cells"]:
        lines = "".join(cell["source"]).splitlines(keepends=True)
        cell["source"] = [f"{_SETTING}{source!r}\n" if line.startswith(_SETTING) else line for line in lines]
    write_text(out / f"{name}.ipynb", json.dumps(notebook, indent=1))
    write_text(out / _METADATA, json.dumps(metadata, indent=1))
    return commands
