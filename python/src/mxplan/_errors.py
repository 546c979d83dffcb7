"""What goes wrong, and where."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Diagnostic:
    """A message about a place in a file. `line` and `column` count from 1, and are 0 if unknown."""

    severity: Literal["error", "unsupported", "warning"]
    file: str
    line: int
    column: int
    message: str
    source_line: str | None = None
    suggestion: str | None = None


class Error(Exception):
    """Any failure of a call. To find no plan, or that a plan is invalid, is none.

    `diagnostics` has every fault in the files, and `file`, `line` and `column` are the place of the first.
    `result` is what the call would have returned, if it failed only afterwards, as when an output cannot be written.
    """

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = (), result: object = None) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics
        self.result = result
        first = next((d for d in diagnostics if d.severity != "warning"), None)
        self.file = first.file if first else None
        self.line = first.line if first else None
        self.column = first.column if first else None


class InputError(Error):
    """A faulty file or option, or an output that cannot be written."""


class UnsupportedError(Error):
    """Input that may well be right, but uses a construct that is not supported."""


class InternalError(Error):
    """A bug in mxplan, or the death of its process."""


class PlannerWarning(UserWarning):
    """A likely slip in the input, or a danger in the routes. It has `diagnostics` if it has a place."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics
