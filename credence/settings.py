"""The setting that turns the two small models off. It is read without loading them."""

import os

GHOST = "CREDENCE_GHOST"


def models_are_off() -> bool:
    return os.environ.get(GHOST, "").strip().lower() in ("off", "0", "false", "no")
