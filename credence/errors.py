"""The error that users see."""


class CredenceError(Exception):
    """Something the user can mend. The message names the cause; the CLI prints it without a traceback."""
