"""The package's one exception."""


class GenderInputError(ValueError):
    """A cloud or model file that can't be used. The text names the cause."""
