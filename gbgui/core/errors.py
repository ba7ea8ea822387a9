"""The one exception that stands for bad input."""


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""
