import os


class RefereeError(Exception):
    """The job could not be done. The message is one line that names the cause."""


def explain(error: RefereeError | OSError) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error.strerror
