"""Several GPUs or machines, started by Accelerate. The first process writes the run folder, which all must see."""

import os
from datetime import timedelta

from accelerate import PartialState

from credence.llm.hardware import detect_hardware

# The others wait while the first one builds the data, or summarises all of it for on-policy pairs.
_PATIENCE = timedelta(hours=12)


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def is_first_process() -> bool:
    return int(os.environ.get("RANK", 0)) == 0


def wait_for_all() -> None:
    if process_count() > 1:
        PartialState(cpu=detect_hardware().device == "cpu", timeout=_PATIENCE).wait_for_everyone()
