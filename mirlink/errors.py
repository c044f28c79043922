"""The error that users see."""


class MirlinkError(Exception):
    """A problem that the user can mend. The message, of one or two lines, names the cause and the fix."""
