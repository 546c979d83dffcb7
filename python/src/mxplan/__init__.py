"""Plan tasks in PDDL and missions on real maps. Each call runs the mxplan binary that this package holds."""

from ._commands import check_mission, iter_mission, iter_solve, mission, solve, validate
from ._errors import Diagnostic, Error, InputError, InternalError, PlannerWarning, UnsupportedError
from ._missions import Coverage, Flight, Mission, MissionVerdict, Progress, Route, Waypoint
from ._plans import Failure, Firing, Interference, Plot, Result, Reuse, Step, Verdict
from ._run import Run

__all__ = [
    "Coverage",
    "Diagnostic",
    "Error",
    "Failure",
    "Firing",
    "Flight",
    "InputError",
    "Interference",
    "InternalError",
    "Mission",
    "MissionVerdict",
    "PlannerWarning",
    "Plot",
    "Progress",
    "Result",
    "Reuse",
    "Route",
    "Run",
    "Step",
    "UnsupportedError",
    "Verdict",
    "Waypoint",
    "check_mission",
    "iter_mission",
    "iter_solve",
    "mission",
    "solve",
    "validate",
]
