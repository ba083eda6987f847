"""The two ways in which an analysis ends early."""


class InputError(Exception):
    """The input cannot be used. The message names the cause and the way out, in the user's words."""


class Cancelled(Exception):
    """The work was stopped on request."""
