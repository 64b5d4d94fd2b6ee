"""The errors that users are meant to see."""


class InputError(ValueError):
    """A file or setting is wrong. The message is one plain sentence with the cause and the fix."""


class NotebookError(RuntimeError):
    """A notebook failed. The message names it, the cell and the cause."""
