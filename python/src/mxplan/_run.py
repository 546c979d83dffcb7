"""One process of the planner, and its stream of JSON lines."""

import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import IO, Generic, TypeVar

from ._errors import Diagnostic, Error, InputError, InternalError, PlannerWarning, UnsupportedError
from ._json import Object, build

BINARY = Path(__file__).resolve().parent / "bin" / ("mxplan.exe" if sys.platform == "win32" else "mxplan")
ERRORS_BY_EXIT_CODE = {2: InputError, 3: UnsupportedError}
LOG = "stderr.txt"

Item = TypeVar("Item")
Final = TypeVar("Final")


class Run(Generic[Item, Final]):
    """A search under way, and an iterator over its better plans.

    The search goes on while the caller is busy. Its process ends with the search, on `close`, on leaving a `with`, on
    an exception while waiting, when the run is dropped, and when Python ends or is killed. Any thread may call
    `stop` or `close`.
    """

    def __init__(
        self,
        arguments: Callable[[Path], list[str]],
        read_plan: Callable[[Object], Item] | None,
        read_result: Callable[[Object, Path], Final],
    ) -> None:
        """Start the command. The first and last callables get a folder that lasts as long as the run."""
        self.best: Item | None = None
        """The last plan that the iterator gave."""
        self._read_plan, self._read_result = read_plan, read_result
        self._cost: float | None = None
        self._warnings: list[str] = []
        self._fault: Object | None = None
        self._outcome: tuple[Final] | Error | None = None
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._reading = threading.RLock()  # held from taking a line until it is dealt with
        self._is_closed = False
        self._folder = Path(tempfile.mkdtemp(prefix="mxplan-"))
        try:
            name, *rest = arguments(self._folder)
            with (self._folder / LOG).open("wb") as log:
                self._process = subprocess.Popen(
                    [BINARY, name, "--json-lines", *rest], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
                )
        except BaseException:
            shutil.rmtree(self._folder)
            raise
        # Neither of these refers to the run, so dropping it ends the process.
        self._finalize = weakref.finalize(self, _end, self._process, self._folder, os.getpid())
        threading.Thread(target=_drain, args=(self._process.stdout, self._lines), daemon=True).start()

    @property
    def pid(self) -> int:
        """The id of the planner's process."""
        return self._process.pid

    def __iter__(self) -> "Run[Item, Final]":
        return self

    def __next__(self) -> Item:
        try:
            while line := self._next_line():
                is_new = line["event"] in ("plan", "result") and line["cost"] not in (None, self._cost)
                if is_new and self._read_plan:
                    self._cost, self.best = line["cost"], self._read_plan(line)
                    return self.best
        except BaseException:
            self.close()
            raise
        raise StopIteration

    def result(self) -> Final:
        """Wait for the search to end, and return its result."""
        for _ in self:
            pass
        if self._outcome is None:
            raise Error("the run was closed before it had a result")
        if isinstance(self._outcome, Error):
            raise self._outcome
        return self._outcome[0]

    def stop(self) -> Final:
        """End the search now, and return its result with the best plan so far."""
        if self._process.stdin:
            self._process.stdin.close()
        return self.result()

    def close(self) -> None:
        """End the process, with no result and no further output."""
        self._is_closed = True
        self._lines.put(b"")  # which wakes a thread that waits
        with self._reading:
            self._finalize()

    def __enter__(self) -> "Run[Item, Final]":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _next_line(self) -> Object | None:
        """Return None once the run is closed."""
        with self._reading:
            text = b"" if self._is_closed else self._lines.get()
            return None if self._is_closed else self._take(text.decode())

    def _take(self, text: str) -> Object:
        if not text.endswith("\n"):
            code = self._process.wait()
            log = (self._folder / LOG).read_text("utf-8", "replace")
            self._outcome = InternalError(f"the planner ended with code {code} and no result\n{log}".strip())
            raise self._outcome
        # An input that came as text is known by its bare name.
        folder = json.dumps(f"{self._folder}{os.sep}", ensure_ascii=False)[1:-1]
        line: Object = json.loads(text.replace(folder, ""))
        if line["event"] == "warning":
            self._warnings.append(line["message"])
            warnings.warn(PlannerWarning(line["message"], _diagnostics(line)), stacklevel=_caller_level())
        elif line["event"] == "error":
            self._fault = line
        line["messages"] = tuple(self._warnings)
        if line["event"] == "result":
            self._finish(line)
        return line

    def _finish(self, line: Object) -> None:
        code = self._process.wait()
        if line["status"] not in ("error", "unsupported"):
            self._outcome = (self._read_result(line, self._folder),)
        self.close()
        if self._fault:
            result = self._outcome[0] if isinstance(self._outcome, tuple) else None
            kind = ERRORS_BY_EXIT_CODE.get(code, InternalError)
            self._outcome = kind(self._fault["message"], _diagnostics(self._fault), result)
            raise self._outcome


def _diagnostics(line: Object) -> tuple[Diagnostic, ...]:
    return tuple(build(Diagnostic, each) for each in line.get("diagnostics", ()))


def _caller_level() -> int:
    """Return the stacklevel of the first frame outside this package."""
    level = 1
    while sys._getframe(level).f_back and sys._getframe(level).f_globals.get("__name__", "").startswith("mxplan."):
        level += 1
    return level


def _drain(pipe: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    """Keep the pipe empty, since a full one would halt the search. An empty line marks the end."""
    with pipe:
        for line in pipe:
            lines.put(line)
    lines.put(b"")


def _end(process: "subprocess.Popen[bytes]", folder: Path, owner: int) -> None:
    if os.getpid() != owner:  # a fork's copy of the run
        return
    process.kill()
    process.wait()
    if process.stdin:
        process.stdin.close()
    shutil.rmtree(folder)
