"""A function for each of the planner's commands."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ._errors import InputError, PlannerWarning
from ._json import build
from ._missions import PLOT, Mission, MissionVerdict, Progress, read_mission
from ._options import CheckOptions, File, MissionOptions, SolveOptions, flags
from ._plans import Plot, Result, Step, Verdict, read_result, read_verdict
from ._run import Run

if TYPE_CHECKING:
    from typing_extensions import Unpack

Plan = File | Result | Iterable[Step]

# A string is text if it is blank, has a line end, or starts as PDDL or a plan does. "problem (2).pddl" is a path.
TEXT = re.compile(r"\A\s*\Z|[\r\n]|\A[\s\ufeff]*([\d.]+\s*:\s*)?[(;]")


@dataclass(frozen=True)
class _Input:
    """A path, or a text with the name that messages give it."""

    name: str
    text: str | None = None

    def path(self, folder: Path) -> str:
        if self.text is None:
            return self.name
        (folder / self.name).write_bytes(self.text.encode())
        return str(folder / self.name)

    def anchored(self) -> _Input:
        """Return the input as it can be found after a change of the working directory."""
        return _Input(str(Path(self.name).absolute())) if self.text is None else self


def _input(source: File, name: str) -> _Input:
    if isinstance(source, str) and TEXT.search(source):
        return _Input(name, source)
    path = os.fspath(source)
    return _Input("./-" if path == "-" else path)  # which the command would take for its standard input


def _plan_input(plan: Plan) -> _Input:
    if isinstance(plan, str | os.PathLike):
        return _input(plan, "steps.plan")
    if not isinstance(plan, Result):
        return _Input("steps.plan", "".join(f"{step}\n" for step in plan))
    if not plan:
        raise InputError(f"the given result has no plan: {plan}")
    return _Input("steps.plan", plan.text)


def _draw(domain: _Input, problem: _Input, plan: _Input) -> Plot:
    def arguments(folder: Path) -> list[str]:
        return ["validate", f"--plot={folder / PLOT}", "--", *(each.path(folder) for each in (domain, problem, plan))]

    def read(_: object, folder: Path) -> Plot:
        return Plot((folder / PLOT).read_text("utf-8") if (folder / PLOT).exists() else "")  # if not, an error follows

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PlannerWarning)  # they were given with the result
        return Run(arguments, None, read).result()


def _draw_text(domain: _Input, problem: _Input, plan: str) -> Plot:
    return _draw(domain, problem, _Input("steps.plan", plan))


def iter_solve(
    domain: File, problem: File, *, from_: Plan | None = None, **options: Unpack[SolveOptions]
) -> Run[Result, Result]:
    """Start `solve`, and return an iterator over each better plan as it comes."""
    task = _input(domain, "domain.pddl"), _input(problem, "problem.pddl")
    given = None if from_ is None else _plan_input(from_)
    read = partial(read_result, draw=partial(_draw_text, task[0].anchored(), task[1].anchored()))

    def arguments(folder: Path) -> list[str]:
        chosen = flags({**options, "from": given and given.path(folder)}, folder)
        return ["solve", "--stop-at-eof", *chosen, "--", *(each.path(folder) for each in task)]

    return Run(arguments, read, lambda line, _: read(line))


def solve(domain: File, problem: File, *, from_: Plan | None = None, **options: Unpack[SolveOptions]) -> Result:
    """Find a plan. The domain and the problem are paths or PDDL, and the options are the flags of `mxplan solve`.

    The search starts `from_` a plan if one is given, and repairs it if it no longer fits.
    """
    return iter_solve(domain, problem, from_=from_, **options).result()


def validate(domain: File, problem: File, plan: Plan, *, report: File | None = None) -> Verdict:
    """Replay a plan, which is a path, a text, a result or a list of steps."""
    inputs = _input(domain, "domain.pddl"), _input(problem, "problem.pddl"), _plan_input(plan)
    draw = partial(_draw, *(each.anchored() for each in inputs))

    def arguments(folder: Path) -> list[str]:
        return ["validate", *flags({"report": report}, folder), "--", *(each.path(folder) for each in inputs)]

    return Run(arguments, None, lambda line, _: read_verdict(line, draw)).result()


def iter_mission(**options: Unpack[MissionOptions]) -> Run[Progress, Mission]:
    """Start `mission`, and return an iterator over the cost of each better plan as it comes."""

    def arguments(folder: Path) -> list[str]:
        return ["mission", "--stop-at-eof", f"--plot={folder / PLOT}", *flags(options, folder)]

    return Run(arguments, partial(build, Progress), read_mission)


def mission(**options: Unpack[MissionOptions]) -> Mission:
    """Plan visits and surveys on real maps. The options are the flags of `mxplan mission`; a list repeats one."""
    return iter_mission(**options).result()


def check_mission(path: File, **options: Unpack[CheckOptions]) -> MissionVerdict:
    """Test the legs of the mission in a file, as `mxplan mission --check` does."""

    def arguments(folder: Path) -> list[str]:
        return ["mission", f"--check={os.fspath(path)}", *flags(options, folder)]

    return Run(arguments, None, lambda line, _: build(MissionVerdict, line)).result()
