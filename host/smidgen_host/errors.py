"""The error that the command line reports in a line or two, without a traceback."""


class UserError(ValueError):
    """A mistake that the user can mend. The message names the cause and the remedy."""
