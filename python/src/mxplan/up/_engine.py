"""The engine's four modes."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING

from unified_planning.engines import (
    AnytimeGuarantee,
    Engine,
    FailedValidationReason,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
    ValidationResult,
    ValidationResultStatus,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import (
    AnytimePlannerMixin,
    OneshotPlannerMixin,
    PlanRepairerMixin,
    PlanValidatorMixin,
)
from unified_planning.model import Problem, ProblemKind
from unified_planning.plans import ActionInstance, Plan, PlanKind

from .._commands import iter_solve, validate
from .._errors import InternalError, UnsupportedError
from .._options import SolveOptions
from .._plans import Result
from ._pddl import Translation
from ._plans import PlanReader, exact_validator, overlaps_itself, simplest, timed_actions, waiting, write_plan

if TYPE_CHECKING:
    from typing_extensions import Unpack

FEATURES = """
    ACTION_BASED SIMPLE_NUMERIC_PLANNING GENERAL_NUMERIC_PLANNING FLAT_TYPING HIERARCHICAL_TYPING
    INT_FLUENTS REAL_FLUENTS BOUNDED_TYPES UNDEFINED_INITIAL_NUMERIC REAL_ACTION_PARAMETERS STATE_INVARIANTS
    NEGATIVE_CONDITIONS DISJUNCTIVE_CONDITIONS EQUALITIES EXISTENTIAL_CONDITIONS UNIVERSAL_CONDITIONS
    CONDITIONAL_EFFECTS FORALL_EFFECTS INCREASE_EFFECTS DECREASE_EFFECTS
    STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS FLUENTS_IN_BOOLEAN_ASSIGNMENTS
    STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS FLUENTS_IN_NUMERIC_ASSIGNMENTS
    CONTINUOUS_TIME TIMED_EFFECTS DURATION_INEQUALITIES SELF_OVERLAPPING PROCESSES EVENTS
    STATIC_FLUENTS_IN_DURATIONS FLUENTS_IN_DURATIONS INT_TYPE_DURATIONS REAL_TYPE_DURATIONS
    INCREASE_CONTINUOUS_EFFECTS DECREASE_CONTINUOUS_EFFECTS NON_LINEAR_CONTINUOUS_EFFECTS
    ACTIONS_COST FINAL_VALUE MAKESPAN PLAN_LENGTH
    STATIC_FLUENTS_IN_ACTIONS_COST FLUENTS_IN_ACTIONS_COST INT_NUMBERS_IN_ACTIONS_COST REAL_NUMBERS_IN_ACTIONS_COST
"""
KIND_VERSION = 3
USUAL_SEPARATION = 0.01
STATUS_AT_LIMIT = {"time": Status.TIMEOUT, "memory": Status.MEMOUT, "size": Status.MEMOUT}


class MxplanEngine(Engine, OneshotPlannerMixin, AnytimePlannerMixin, PlanRepairerMixin, PlanValidatorMixin):
    """Its parameters are the options of `mxplan.solve`. Unless `exact`, a plan need hold only within 1e-6."""

    def __init__(self, *, exact: bool = True, **options: Unpack[SolveOptions]) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        AnytimePlannerMixin.__init__(self)
        PlanRepairerMixin.__init__(self)
        self._exact, self._options = exact, options

    @property
    def name(self) -> str:
        return "mxplan"

    @staticmethod
    def supported_kind() -> ProblemKind:
        return ProblemKind(FEATURES.split(), version=KIND_VERSION)

    @staticmethod
    def supports(problem_kind: ProblemKind) -> bool:
        return bool(problem_kind <= MxplanEngine.supported_kind())

    @staticmethod
    def supports_plan(plan_kind: PlanKind) -> bool:
        return plan_kind in (PlanKind.SEQUENTIAL_PLAN, PlanKind.TIME_TRIGGERED_PLAN)

    @staticmethod
    def satisfies(optimality_guarantee: OptimalityGuarantee) -> bool:
        return bool(optimality_guarantee == OptimalityGuarantee.SATISFICING)

    @staticmethod
    def ensures(anytime_guarantee: AnytimeGuarantee) -> bool:
        return bool(anytime_guarantee == AnytimeGuarantee.INCREASING_QUALITY)

    def _solve_with_params(
        self,
        problem: Problem,
        heuristic: object = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        warm_start_plan: Plan | None = None,
    ) -> PlanGenerationResult:
        if heuristic is not None:
            warnings.warn("mxplan does not use the given heuristic", stacklevel=3)
        *_, last = self._get_solutions_with_params(problem, timeout, output_stream, warm_start_plan)
        return last

    def _get_solutions_with_params(
        self,
        problem: Problem,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        warm_start_plan: Plan | None = None,
    ) -> Iterator[PlanGenerationResult]:
        options: SolveOptions = {} if timeout is None else {"time_limit": timeout}
        return self._search(problem, warm_start_plan, output_stream, self._options | options)

    _solve = _solve_with_params
    _get_solutions = _get_solutions_with_params

    def _repair(self, problem: Problem, plan: Plan) -> PlanGenerationResult:
        nearest: SolveOptions = {"first": not self._options.get("improve")}  # which changes the least
        *_, last = self._search(problem, plan, None, nearest | self._options)
        if last.status == Status.UNSOLVABLE_INCOMPLETELY:  # as when the planner keeps a plan that is only nearly valid
            *_, last = self._search(problem, None, None, self._options)
        return last

    def _search(
        self, problem: Problem, given: Plan | None, stream: IO[str] | None, chosen: SolveOptions
    ) -> Iterator[PlanGenerationResult]:
        """Yield each better plan, and last the outcome."""
        options: SolveOptions = {"separation": max(USUAL_SEPARATION, float(problem.epsilon or 0))}
        options.update(chosen)
        # With no metric, any plan will do. That is not left to --first, since the first may not hold exactly.
        any_will_do = not problem.quality_metrics and not options.get("improve")
        best: tuple[Result, Plan] | None = None
        log: list[LogMessage] = []
        try:
            translation = _translate(problem, locks=True)
            reader = PlanReader(translation)
            start = None if given is None else write_plan(translation, given)
            with iter_solve(translation.domain, translation.problem, from_=start, **options) as run:
                for found in run:
                    if stream:
                        stream.write(found.text)
                    plan, fault = reader.read(found)
                    if fault:
                        message = f"a plan of cost {found.cost} is not exact, so it needs exact=False: {fault}"
                        log.append(LogMessage(LogLevel.WARNING, message))
                    if not (fault and self._exact):
                        best = found, plan
                        metrics = _metrics(_proved(translation, found), found)
                        yield PlanGenerationResult(Status.INTERMEDIATE, plan, self.name, metrics)
                        if any_will_do:
                            break
                result = _proved(translation, run.stop())
        except (UnsupportedError, InternalError) as error:
            status = Status.UNSUPPORTED_PROBLEM if isinstance(error, UnsupportedError) else Status.INTERNAL_ERROR
            log.append(LogMessage(LogLevel.ERROR, str(error)))
            yield PlanGenerationResult(status, best[1] if best else None, self.name, log_messages=log)
            return
        log += [LogMessage(LogLevel.INFO, reason) for reason in result.reasons]
        kept, plan = best or (None, None)
        yield PlanGenerationResult(_status(problem, result, kept), plan, self.name, _metrics(result, kept), log)

    def _validate(self, problem: Problem, plan: Plan) -> ValidationResult:
        try:
            translation = _translate(problem, locks=False)
            verdict = validate(
                translation.domain, translation.problem, waiting(translation) + write_plan(translation, plan)
            )
        except UnsupportedError as error:
            return ValidationResult(ValidationResultStatus.UNKNOWN, self.name, [LogMessage(LogLevel.ERROR, str(error))])
        if not problem.self_overlapping and (twice := overlaps_itself(plan)):
            return self._invalid(f"{twice} overlaps itself", twice)
        if verdict.interferences:  # mxplan takes them in order, where unified-planning takes them all at once
            if judge := exact_validator(problem, timed=True):
                return judge.validate(problem, plan)
            log = [LogMessage(LogLevel.WARNING, each.reason) for each in verdict.interferences]
            return ValidationResult(ValidationResultStatus.UNKNOWN, self.name, log)
        if verdict.failure:
            actions = dict(enumerate((each for _, each, _ in timed_actions(plan)), start=1))
            return self._invalid(verdict.text, actions.get(verdict.failure.step))
        values = {metric: simplest(verdict.cost or 0) for metric in problem.quality_metrics}
        return ValidationResult(ValidationResultStatus.VALID, self.name, [], values or None)

    def _invalid(self, message: str, action: ActionInstance | None) -> ValidationResult:
        reason = FailedValidationReason["UNSATISFIED_GOALS" if action is None else "INAPPLICABLE_ACTION"]
        log = [LogMessage(LogLevel.INFO, message)]
        return ValidationResult(ValidationResultStatus.INVALID, self.name, log, None, reason, action)


def _translate(problem: Problem, *, locks: bool) -> Translation:
    """Refuse other kinds, of which unified-planning only warns when an engine is asked for by name."""
    if not MxplanEngine.supports(problem.kind):
        others = sorted(problem.kind.features - MxplanEngine.supported_kind().features)
        raise UnsupportedError(f"these kinds are not supported: {', '.join(others)}")
    return Translation(problem, locks=locks)


def _proved(translation: Translation, result: Result) -> Result:
    """Return the result with only those proofs that hold in exact arithmetic too."""
    if not translation.needs_margins:
        return result
    return replace(result, bound=None, status="no-plan" if result.status == "unsolvable" else result.status)


def _status(problem: Problem, result: Result, found: Result | None) -> Status:
    if found is None and result.status == "unsolvable":
        return Status.UNSOLVABLE_PROVEN
    if found is None:
        return STATUS_AT_LIMIT.get(result.limit or "", Status.UNSOLVABLE_INCOMPLETELY)
    # A timed task's bound holds for the translation, whose locks and separations may rule out better plans.
    is_timed = any(step.start is not None for step in found.steps)
    is_optimal = problem.quality_metrics and not is_timed and found.cost == result.bound
    return Status.SOLVED_OPTIMALLY if is_optimal else Status.SOLVED_SATISFICING


def _metrics(result: Result, found: Result | None) -> dict[str, str]:
    values = {"engine_internal_time": result.seconds, "bound": result.bound}
    if found is not None:
        values |= {"cost": found.cost, "end": found.end}
    return {name: str(value) for name, value in values.items() if value is not None}
