"""Plans between unified-planning's exact fractions and mxplan's floats."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from unified_planning.engines import SequentialPlanValidator
from unified_planning.engines.plan_validator import TimeTriggeredPlanValidator
from unified_planning.model import DurativeAction, Problem
from unified_planning.model.walkers import Simplifier
from unified_planning.plans import ActionInstance, Plan, SequentialPlan, TimeTriggeredPlan

from .._plans import Result, Step
from ._pddl import Translation, number

# A number is first taken for the simplest fraction within this share of it. The planner's tolerance is 1e-6.
ROUNDING = Fraction(1, 10**8)
# No name of a translation starts so.
NUMBER = re.compile(r"[-\d]")

Timed = tuple[Fraction | None, ActionInstance, Fraction | None]


def simplest(value: str | float) -> Fraction:
    """Return the fraction that a float most likely stands for, such as 10/3 for 3.3333333333."""
    exact = Fraction(str(value))
    candidates = (exact.limit_denominator(10**digits) for digits in range(7))
    return next((each for each in candidates if abs(each - exact) <= ROUNDING * max(Fraction(1), abs(exact))), exact)


def as_printed(value: str | float) -> Fraction:
    return Fraction(str(value))


def _with_simple_totals(steps: Iterable[Step]) -> Iterator[Step]:
    """Round each argument's running total in place of its values, so that parts of a round amount add up to it."""
    totals: dict[object, Fraction] = {}
    for step in steps:
        args = list(step.args)
        objects = [word for word in args if not NUMBER.match(word)]
        for i, word in enumerate(step.args):
            if word not in objects:
                key = step.action, i, *objects
                before = totals.get(key, Fraction(0))
                totals[key] = before + Fraction(word)
                args[i] = str(simplest(str(totals[key])) - simplest(str(before)))
        yield replace(step, args=tuple(args))


def timed_actions(plan: Plan) -> list[Timed]:
    if isinstance(plan, TimeTriggeredPlan):
        return list(plan.timed_actions)
    return [(None, action, None) for action in plan.actions]


def overlaps_itself(plan: Plan) -> ActionInstance | None:
    """Return the first action that starts while the same ground action runs."""
    ends: dict[object, Fraction] = {}
    spans = [(start, each, length) for start, each, length in timed_actions(plan) if start is not None and length]
    for start, each, length in sorted(spans, key=lambda span: span[0]):
        key = each.action.name, each.actual_parameters
        if start < ends.get(key, start):
            return each
        ends[key] = start + length
    return None


def write_plan(translation: Translation, plan: Plan) -> str:
    text = ""
    for start, each, length in timed_actions(plan):
        arguments = tuple(map(translation.expression, each.actual_parameters))
        times = (None if time is None else float(time) for time in (start, length))
        text += f"{Step(translation.name('action', each.action.name), arguments, *times)}\n"
    return text


def waiting(translation: Translation) -> str:
    """Return the comment by which a plan lasts until the last timed effect, as it does for unified-planning."""
    delays = [timing.delay for timing in translation.task.timed_effects]
    return f"; End: {number(max(delays))}\n" if delays else ""


def exact_validator(task: Problem, *, timed: bool) -> SequentialPlanValidator | TimeTriggeredPlanValidator | None:
    """Return unified-planning's own validator, unless the task has events or continuous change, which that lacks."""
    kind = task.kind
    flows = kind.has_increase_continuous_effects() or kind.has_decrease_continuous_effects()
    if flows or kind.has_processes() or kind.has_events():
        return None
    validator = (TimeTriggeredPlanValidator if timed else SequentialPlanValidator)(environment=task.environment)
    validator.skip_checks = True  # its kinds leave out real parameters and undefined values, though it replays them
    return validator


class PlanReader:
    """Turns results into plans that hold in exact arithmetic, wherever unified-planning can tell."""

    def __init__(self, translation: Translation) -> None:
        self._translation, self._task = translation, translation.task
        kind = self._task.kind
        self._is_timed = kind.has_continuous_time() or kind.has_processes()
        self._statics = Simplifier(self._task.environment, self._task)
        has_numbers = self._is_timed or kind.has_fluents_type() or kind.has_real_action_parameters()
        self._judge = exact_validator(self._task, timed=self._is_timed) if has_numbers else None

    def read(self, result: Result) -> tuple[Plan, str | None]:
        """Return the plan, and the reason if it does not hold exactly."""
        # The plan as printed comes last, since it is the one that the planner has validated.
        for steps, fraction in (
            (result.steps, simplest),
            (_with_simple_totals(result.steps), as_printed),
            (result.steps, as_printed),
        ):
            plan = self._plan(tuple(steps), fraction)
            if not (fault := self._fault(plan)):
                break
        return plan, fault

    def _fault(self, plan: Plan) -> str | None:
        epsilon = self._task.epsilon
        if self._is_timed and epsilon and (plan.extract_epsilon(self._task) or epsilon) < epsilon:
            return f"two of its happenings are less than the problem's epsilon of {epsilon} apart"
        if not self._judge or (verdict := self._judge.validate(self._task, plan)):
            return None
        return " ".join(each.message for each in verdict.log_messages or ()) or str(verdict.reason)

    def _plan(self, steps: tuple[Step, ...], fraction: Callable[[str | float], Fraction]) -> Plan:
        actions = [self._action(step, fraction) for step in steps]
        if not self._is_timed:
            return SequentialPlan(actions, self._task.environment)
        timed = [
            (fraction(step.start or 0), each, self._duration(each, fraction(step.duration or 0)))
            for step, each in zip(steps, actions, strict=True)
        ]
        return TimeTriggeredPlan(timed, self._task.environment)

    def _action(self, step: Step, fraction: Callable[[str], Fraction]) -> ActionInstance:
        original = self._translation.original
        action, values = self._task.action(original(step.action)), []
        for parameter, word in zip(action.parameters, step.args, strict=True):
            if (kind := parameter.type).is_real_type():
                values.append(_clamp(fraction(word), kind.lower_bound, kind.upper_bound))
            else:
                values.append(self._task.object(original(word)))
        return ActionInstance(action, values)

    def _duration(self, instance: ActionInstance, near: Fraction) -> Fraction | None:
        """Take the exact limits of a duration where no changing fluent has a part in them."""
        action = instance.action
        if not isinstance(action, DurativeAction):
            return None
        binding = dict(zip(action.parameters, instance.actual_parameters, strict=True))
        limits = (self._statics.simplify(e.substitute(binding)) for e in (action.duration.lower, action.duration.upper))
        return _clamp(near, *(limit.constant_value() if limit.is_constant() else None for limit in limits))


def _clamp(value: Fraction, least: Fraction | None, most: Fraction | None) -> Fraction:
    value = value if least is None else max(value, least)
    return Fraction(value if most is None else min(value, most))
