"""Settings in the environment, read before the libraries that they govern are loaded."""

import os

GHOST = "CREDENCE_GHOST"


def models_are_off() -> bool:
    return os.environ.get(GHOST, "").strip().lower() in ("off", "0", "false", "no")


def choose_one_gpu() -> None:
    """Before torch is imported, since some libraries start CUDA on import. TRL refuses a process that sees two."""
    if "LOCAL_RANK" not in os.environ:  # Accelerate's launcher gives each process its own.
        os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
