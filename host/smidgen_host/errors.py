"""The error that the command line reports in a line or two, without a traceback."""


class UserError(ValueError):
    """A mistake that the user can mend. The message names the cause and the remedy."""


class BoardError(UserError):
    """The board refused a command, or could not be reached."""


class BoardLost(BoardError):
    """The board reset, hung or was unplugged. Starting it afresh may help."""


class BoardFull(BoardError):
    """The board has no room for the code or the buffers that it was asked for."""


def board_error(complaint: str) -> BoardError:
    """The error for the last line of a MicroPython traceback."""
    if complaint.startswith("MemoryError"):
        return BoardFull(
            f"The board ran out of memory ({complaint}). "
            "Lower --ram, or under --on unix raise --heap."
        )
    return BoardError(complaint.removeprefix("ValueError: "))
