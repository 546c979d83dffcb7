"""What `mission` and `check_mission` return. Lengths are metres, and times are seconds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ._errors import Error
from ._json import Object, build
from ._plans import Limit, Plot, Point, Status, Step, read_steps

PLOT = "mxplan-plot.svg"


@dataclass(frozen=True)
class Waypoint:
    """A point of a route. `x` is the longitude and `y` the latitude, but on a ROS map they are its metres."""

    x: float
    y: float
    kind: Literal["start", "turn", "visit", "recharge", "return", "end", "lane-start", "lane-end"]
    distance: float
    time: float | None
    hold: float
    height: float
    name: str | None = None
    above_sea: float | None = None
    ground: float | None = None


@dataclass(frozen=True)
class Flight:
    """The part of a route on one battery."""

    distance: float
    time: float | None
    photographs: int
    charge_left: float | None


@dataclass(frozen=True)
class Route:
    """The way of one vehicle."""

    distance: float
    time: float | None
    waypoints: tuple[Waypoint, ...]
    flights: tuple[Flight, ...]


@dataclass(frozen=True)
class Coverage:
    """The square metres to survey, the share of them that the lanes see, and the larger parts of the rest."""

    area: float
    share: float
    missed: tuple[tuple[Point, ...], ...]


@dataclass(frozen=True)
class Progress:
    """News of better routes. Their waypoints are laid only once, when the search ends."""

    cost: float
    bound: float | None
    seconds: float


@dataclass(frozen=True)
class Mission:
    """The outcome of planning a mission. It is true if it has routes, whose itinerary `str` writes."""

    status: Status
    cost: float | None
    bound: float | None
    steps: tuple[Step, ...] = field(repr=False)
    routes: tuple[Route, ...]
    coverage: Coverage | None
    files: tuple[Path, ...]
    seconds: float
    _plot: Plot | None = field(repr=False, compare=False)
    warnings: tuple[str, ...] = ()
    limit: Limit | None = None
    reasons: tuple[str, ...] = ()
    text: str = field(default="", repr=False)

    def __bool__(self) -> bool:
        return self.status == "solved"

    def __str__(self) -> str:
        return self.text if self else "\n".join((self.status, *self.reasons))

    def plot(self) -> Plot:
        """Return the map with the routes."""
        if self._plot is None:
            raise Error(f"there are no routes to draw: {self}")
        return self._plot


@dataclass(frozen=True)
class MissionVerdict:
    """What the check of a mission finds. It is true if every leg is clear."""

    status: Literal["valid", "invalid"]
    legs: int
    broken_legs: int
    breaches: tuple[str, ...]
    heights_tested: bool
    text: str = field(repr=False)
    warnings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "valid"

    def __str__(self) -> str:
        return self.text


def _read_route(data: Object) -> Route:
    waypoints = tuple(build(Waypoint, each) for each in data["waypoints"])
    return build(Route, data, waypoints=waypoints, flights=tuple(build(Flight, each) for each in data["flights"]))


def _read_coverage(data: Object) -> Coverage:
    return build(Coverage, data, missed=tuple(tuple(map(tuple, ring)) for ring in data["missed"]))


def read_mission(line: Object, folder: Path) -> Mission:
    files = line.get("files", ())
    return build(
        Mission,
        line,
        steps=read_steps(line),
        routes=tuple(map(_read_route, line.get("routes", ()))),
        coverage=_read_coverage(line["coverage"]) if "coverage" in line else None,
        files=tuple(Path(name) for name in files if name != PLOT),
        _plot=Plot((folder / PLOT).read_text("utf-8")) if PLOT in files else None,
    )
