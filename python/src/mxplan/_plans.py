"""What `solve` and `validate` return."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ._json import Object, build

Point = tuple[float, float]
Status = Literal["solved", "unsolvable", "no-plan"]
Limit = Literal["time", "memory", "size", "interrupt"]


@dataclass(frozen=True)
class Plot:
    """A picture, which a notebook shows."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"a plot is SVG; end {path} in .svg")
        Path(path).write_text(self.svg, "utf-8")


@dataclass(frozen=True)
class Step:
    """An action with its arguments, which are as printed: `float` reads a real one exactly."""

    action: str
    args: tuple[str, ...] = ()
    start: float | None = None
    duration: float | None = None

    def __str__(self) -> str:
        start = "" if self.start is None else f"{self.start}: "
        duration = "" if self.duration is None else f" [{self.duration}]"
        return f"{start}({' '.join(map(str, (self.action, *self.args)))}){duration}"


@dataclass(frozen=True)
class Firing:
    """One occurrence of an event."""

    event: str
    step: int
    time: float | None = None
    place: Point | None = None


@dataclass(frozen=True)
class Failure:
    """Where and why a plan is invalid. `step` counts from 1: 0 is the initial state, and one past the last the goal."""

    step: int
    reason: str
    action: str | None = None
    time: float | None = None
    place: Point | None = None
    cause: Firing | None = None


@dataclass(frozen=True)
class Interference:
    """Two happenings that interfere, and are less than 0.001 apart. Step 0 is a timed literal."""

    step: int
    other: int
    time: float
    reason: str


@dataclass(frozen=True)
class Reuse:
    """What became of the plan that a run started from. It has a `cost` if it fits, and otherwise a `failure`."""

    fate: Literal["kept", "improved", "repaired", "replaced", "unrepaired"]
    cost: float | None
    steps: int
    unchanged: int
    failure: Failure | None


@dataclass(frozen=True)
class Result:
    """The outcome of a search, or its state at a better plan. It is true if it has a plan, which `str` writes."""

    status: Status
    cost: float | None
    bound: float | None
    steps: tuple[Step, ...]
    seconds: float
    warnings: tuple[str, ...]
    from_: Reuse | None
    _draw: Callable[[str], Plot] = field(repr=False, compare=False)
    end: float | None = None
    limit: Limit | None = None
    reasons: tuple[str, ...] = ()
    text: str = field(default="", repr=False)

    def __bool__(self) -> bool:
        return self.status == "solved"

    def __str__(self) -> str:
        return self.text if self else "\n".join((self.status, *self.reasons))

    def plot(self) -> Plot:
        """Draw the regions and the plan. This reads the domain and the problem again."""
        return self._draw(self.text)


@dataclass(frozen=True)
class Verdict:
    """What the replay of a plan finds. It is true if the plan is valid."""

    status: Literal["valid", "invalid"]
    cost: float | None
    bound: None
    steps: tuple[Step, ...]
    failure: Failure | None
    interferences: tuple[Interference, ...]
    warnings: tuple[str, ...]
    text: str = field(repr=False)
    _draw: Callable[[], Plot] = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.status == "valid"

    def __str__(self) -> str:
        return self.text

    def plot(self) -> Plot:
        """Draw the regions and the plan, up to its failure. This reads the files again."""
        return self._draw()


def read_steps(line: Object) -> tuple[Step, ...]:
    return tuple(build(Step, step) for step in line["steps"])


def _read_place(data: Object) -> Point | None:
    return (data["place"]["x"], data["place"]["y"]) if "place" in data else None


def _read_failure(holder: Object) -> Failure | None:
    if not (data := holder.get("failure")):
        return None
    cause = build(Firing, data["cause"], place=_read_place(data["cause"])) if "cause" in data else None
    return build(Failure, data, place=_read_place(data), cause=cause)


def read_result(line: Object, draw: Callable[[str], Plot]) -> Result:
    reuse = None
    if given := line.get("from"):
        failure = _read_failure(given)
        reuse = build(Reuse, given, failure=failure, cost=None if failure else given["cost"])
    return build(Result, line, steps=read_steps(line), warnings=line["messages"], from_=reuse, _draw=draw)


def read_verdict(line: Object, draw: Callable[[], Plot]) -> Verdict:
    return build(
        Verdict,
        line,
        steps=read_steps(line),
        failure=_read_failure(line),
        interferences=tuple(build(Interference, each) for each in line.get("warnings", ())),
        warnings=line["messages"],
        _draw=draw,
    )
