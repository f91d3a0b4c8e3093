"""The two ways in which a job ends early."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names it, and is shown as it stands."""


class Stopped(Exception):
    """The user pressed Stop, or a limit ran out."""
