"""The one error that users are meant to see."""


class InputError(ValueError):
    """A file or setting is wrong. The message is one plain sentence with the cause and the fix."""
