"""The two ways in which an analysis ends early."""

from collections.abc import Iterable


class InputError(Exception):
    """The input cannot be used. As text, it is the cause and the way out, in the user's words."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        flags: Iterable[str] = (),
        column: str | None = None,
        rows: Iterable[int] = (),
    ) -> None:
        super().__init__(f"{cause} {remedy}" if remedy else cause)
        self.cause = cause
        self.flags = tuple(flags)  # that bear on it; only the terminal names them
        self.column = column  # or the expression that is at fault
        self.rows = tuple(map(int, rows))  # the table's row numbers


class Cancelled(Exception):
    """The work was stopped on request."""
