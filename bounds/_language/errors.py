"""The errors for bad input, and the warning that goes with a statement that is not proved."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""


class RangeError(InputError):
    """A point at which the statement says nothing. The message names what applies instead."""


class UnprovedWarning(UserWarning):
    """A statement was evaluated or exported where it is not proved."""
