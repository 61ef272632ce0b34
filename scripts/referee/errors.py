class RefereeError(Exception):
    """The job could not be done. The message is one line that names the cause."""
