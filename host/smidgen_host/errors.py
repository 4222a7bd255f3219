"""The error that the command line reports in a line or two, without a traceback."""


class UserError(ValueError):
    """A mistake that the user can mend. The message names the cause and the remedy."""


class BoardError(UserError):
    """The board refused a command, or could not be reached."""

    def __init__(self, message: str) -> None:
        if message.startswith("MemoryError"):
            message = f"The board ran out of memory ({message}). Lower --ram, or raise --heap."
        super().__init__(message)
