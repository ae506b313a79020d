"""The one exception that users are meant to see."""


class ProsodyError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""
