"""The package's one exception."""


class MaskInputError(ValueError):
    """An image, label or model file that can't be used. The text names the cause."""
