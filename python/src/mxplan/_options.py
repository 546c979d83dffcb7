"""Keyword arguments, and the flags that they become. The command checks them, so each rule stands once."""

import datetime
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import Protocol, TypedDict


class GeoInterface(Protocol):
    """A geometry of Shapely, a frame of GeoPandas, and the like."""

    @property
    def __geo_interface__(self) -> Mapping[str, object]: ...


File = str | os.PathLike[str]
Measure = float | str  # a string may carry a unit, as in "2km", "6kn" or "20%"
Span = float | str | datetime.timedelta
Pair = Sequence[float] | str
Layer = File | Mapping[str, object] | GeoInterface
Layers = Layer | Sequence[Layer]
Sites = Layer | Pair | Sequence[Layer | Pair]


class SearchOptions(TypedDict, total=False):
    time_limit: Span | None
    first: bool
    seed: int
    threads: int | None


class SolveOptions(SearchOptions, total=False):
    improve: bool
    gap: Measure | None
    memory_limit: str | None
    clearance: float | None
    separation: float | None
    sequential: bool
    engine: str
    output: File | None
    report: File | None


class CheckOptions(TypedDict, total=False):
    avoid: Layers
    within: Layers
    clearance: Measure | None
    terrain: File | Sequence[File]
    ceiling: Measure | None
    altitude: Measure | None
    band: Measure | None


class MissionOptions(SearchOptions, CheckOptions, total=False):
    start: Pair | Sequence[Pair]
    visit: Sites
    radius: Measure | None
    return_: bool
    end: Pair | None
    cover: Layers
    swath: Measure | None
    fov: Pair | None
    overlap: Measure | Pair | None
    corridor: Measure | None
    keep_apart: Measure | None
    speed: Measure | None
    acceleration: Measure | None
    turn_radius: Measure | None
    wind: Pair | None
    climb: Measure | None
    endurance: Span | None
    range: Measure | None
    reserve: Measure | None
    recharge: Sites
    swap_time: Span | None
    capacity: float | None
    depart: str | datetime.datetime | datetime.time | None
    follow: File | None
    done: int | None
    airborne: bool
    charge: Measure | None
    output: File | Sequence[File]
    emit_pddl: File | None


PAIR_JOINTS = {"fov": "x", "wind": "@"}
# The package sets these itself, has a function in their place, or would drop what they print.
RESERVED = {"help", "json", "json_lines", "stop_at_eof", "plot", "check", "format", "stats"}


def flags(options: Mapping[str, object], folder: Path) -> list[str]:
    """Write options as flags. Shapes that are given as data go into files in the folder."""
    for name in RESERVED & options.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    return [
        f"--{name.rstrip('_').replace('_', '-')}={text}"
        for name, value in options.items()
        for text in _texts(name, value, folder)
    ]


def _plain(value: object) -> object:
    """Return shapes as GeoJSON, and NumPy's arrays and scalars as Python's own."""
    if hasattr(value, "__geo_interface__"):
        return value.__geo_interface__
    return value.tolist() if hasattr(value, "tolist") else value


def _in_json(name: str, value: object) -> object:
    if (plain := _plain(value)) is value:
        raise TypeError(f"{name} cannot hold a {type(value).__name__}")
    return plain


def _texts(name: str, value: object, folder: Path) -> Iterator[str]:
    """Yield the text for each time that the flag is given."""
    match _plain(value):
        case None:
            pass
        case str() | os.PathLike() as path:
            yield os.fspath(path)
        case bool() as switch:
            yield str(switch).lower()
        case Integral() as whole:
            yield str(int(whole))
        case Real() as number:
            yield repr(float(number))
        case datetime.timedelta() as span:
            yield repr(span.total_seconds())
        case datetime.datetime() | datetime.time() as moment:
            yield moment.isoformat(timespec="seconds")
        case Mapping() as shapes:
            file = folder / f"{name}-{len(list(folder.glob(f'{name}-*'))) + 1}.geojson"
            file.write_text(json.dumps(dict(shapes), default=partial(_in_json, name)), "utf-8")
            yield str(file)
        case Iterable() as several:
            items = list(several)
            texts = [text for item in items for text in _texts(name, item, folder)]
            is_pair = any(isinstance(item, Real) for item in items)
            yield from [PAIR_JOINTS.get(name, ",").join(texts)] if is_pair else texts
        case _:
            raise TypeError(f"{name} cannot be a {type(value).__name__}")
