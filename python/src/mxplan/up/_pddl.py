"""A problem of unified-planning in mxplan's language.

unified-planning's own writer has no real parameters, drops the bounds of types and rounds numbers to ten digits.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from unified_planning.model import (
    Action,
    DurativeAction,
    Effect,
    Fluent,
    FNode,
    Parameter,
    PlanQualityMetric,
    Problem,
    Timing,
    Type,
)
from unified_planning.model.fluent import get_all_fluent_exp

from .._errors import UnsupportedError

OPERATORS = {
    "AND": "and", "OR": "or", "NOT": "not", "IMPLIES": "imply", "ALWAYS": "always",
    "PLUS": "+", "MINUS": "-", "TIMES": "*", "DIV": "/", "LE": "<=", "LT": "<", "EQUALS": "=",
}  # fmt: skip
# A user's name that is one of these would be read as the language's own word.
KEYWORDS = re.compile(
    "and|or|not|imply|forall|exists|when|always|sometime.*|within|preference|either|object|number|real|int|integer|sum|"
    "assign|increase|decrease|scale-up|scale-down|at|over|duration|total-time|total-cost|inside|touches|placed|oneof|"
    "probabilistic|unknown|inf|infinity|nan"
)


def form(*parts: str) -> str:
    return f"({' '.join(filter(None, parts))})"


def number(value: Fraction | int) -> str:
    """Write the nearest float, which is all that the planner would make of more digits."""
    return str(value) if value == int(value) else repr(float(value))


class Translation:
    """The `domain` and the `problem` as text, with the names that they use.

    With `locks`, no ground action can overlap itself, unless the problem allows that. `needs_margins` says that a
    strict comparison of reals has to hold, which to mxplan means by 1e-6. Its proofs then leave out plans with less.
    """

    def __init__(self, task: Problem, *, locks: bool) -> None:
        if len(task.quality_metrics) > 1:
            raise UnsupportedError("a problem may have only one quality metric")
        self.task = task
        self._metric: PlanQualityMetric = next(iter(task.quality_metrics), None)
        self._locks = locks and not task.self_overlapping
        self._names: dict[tuple[str, str], str] = {}
        self._originals: dict[str, str] = {}
        self._predicates: list[str] = []
        self._bounds: list[str] = []
        self._scope = ""
        self.needs_margins = False
        self.domain = self._domain()
        self.problem = self._problem()

    def name(self, space: str, original: str) -> str:
        """Return a word of PDDL that stands for nothing else, whatever the letter case."""
        if (space, original) not in self._names:
            stem = re.sub(r"[^a-z0-9_-]", "_", original.lower())
            word = stem = stem if stem[:1].isalpha() and not KEYWORDS.fullmatch(stem) else f"_{stem}"
            count = 1
            while word in self._originals:
                count += 1
                word = f"{stem}-{count}"
            self._names[space, original], self._originals[word] = word, original
        return self._names[space, original]

    def original(self, word: str) -> str:
        return self._originals[word]

    def expression(self, node: FNode) -> str:
        kind = node.node_type.name
        parts = [self.expression(argument) for argument in node.args]
        if kind in ("LT", "NOT", "IMPLIES", "IFF"):
            self._may_be_negated(node)
        match kind:
            case "BOOL_CONSTANT":
                return "(and)" if node.is_true() else "(or)"
            case "INT_CONSTANT" | "REAL_CONSTANT":
                return number(node.constant_value())
            case "OBJECT_EXP":
                return self.name("object", node.object().name)
            case "PARAM_EXP":
                return self._parameter(node.parameter())
            case "VARIABLE_EXP":
                return "?" + self.name("variable", node.variable().name)
            case "FLUENT_EXP":
                return form(self.name("fluent", node.fluent().name), *parts)
            case "EXISTS" | "FORALL":
                return form(kind.lower(), self._variables(node.variables()), *parts)
            case "IFF":
                return form("and", form("imply", *parts), form("imply", *reversed(parts)))
            case _ if kind in OPERATORS:
                return form(OPERATORS[kind], *parts)
        raise UnsupportedError(f"the expression {node} is not supported")

    def _may_be_negated(self, *nodes: FNode) -> None:
        self.needs_margins = self.needs_margins or any(map(_compares_reals, nodes))

    def _type(self, kind: Type) -> str:
        if not kind.is_user_type():
            raise UnsupportedError(f"a parameter or a variable of the type {kind} is not supported")
        return self.name("type", kind.name)

    def _parameter(self, parameter: Parameter) -> str:
        # A bound holds for every real parameter of its name, so each action's have names of their own.
        return "?" + self.name(f"parameter {self._scope if parameter.type.is_real_type() else ''}", parameter.name)

    def _typed(self, parameters: Iterable[Parameter]) -> str:
        return " ".join(
            f"{self._parameter(each)} - {'number' if each.type.is_real_type() else self._type(each.type)}"
            for each in parameters
        )

    def _variables(self, variables: Iterable[Parameter]) -> str:
        return form(*(f"?{self.name('variable', each.name)} - {self._type(each.type)}" for each in variables))

    def _effects(self, effect: Effect, moment: str = "") -> Iterator[str]:
        """Yield the effect, or two with opposite conditions where it assigns a fact the value of a formula."""
        fluent, value = self.expression(effect.fluent), self.expression(effect.value)
        self._may_be_negated(effect.value, effect.condition)
        changes: list[tuple[list[str], str]]
        if effect.value.is_bool_constant():
            changes = [([], fluent if effect.value.is_true() else form("not", fluent))]
        elif effect.fluent.type.is_bool_type():
            changes = [([value], fluent), ([form("not", value)], form("not", fluent))]
        elif effect.kind.name.startswith("CONTINUOUS_"):
            changes = [([], form(effect.kind.name.removeprefix("CONTINUOUS_").lower(), fluent, form("* #t", value)))]
        else:
            changes = [([], form(effect.kind.name.lower(), fluent, value))]
        for conditions, change in changes:
            if effect.is_conditional():
                conditions.append(self.expression(effect.condition))
            text = form("when", form("and", *conditions), change) if conditions else change
            text = form("forall", self._variables(effect.forall), text) if effect.is_forall() else text
            yield form(moment, text) if moment else text

    def _has_costs(self) -> bool:
        metric = self._metric
        return bool(metric and (metric.is_minimize_action_costs() or metric.is_minimize_sequential_plan_length()))

    def _cost(self, action: Action) -> str:
        if not self._has_costs():
            return ""
        if not self._metric.is_minimize_action_costs():
            return "(increase (total-cost) 1)"
        if (cost := self._metric.get_action_cost(action)) is None:
            raise UnsupportedError(f"the metric gives the action {action.name} no cost")
        return form("increase (total-cost)", self.expression(cost))

    def _heading(self, keyword: str, action: Action) -> str:
        self._scope = action.name
        for each in action.parameters:
            if each.type.is_real_type():
                for relation, limit in ((">=", each.type.lower_bound), ("<=", each.type.upper_bound)):
                    if limit is not None:
                        self._bounds.append(form(relation, self._parameter(each), number(limit)))
        return f"{keyword} {self.name('action', action.name)} :parameters ({self._typed(action.parameters)})"

    def _untimed(self, keyword: str, action: Action) -> str:
        heading = self._heading(keyword, action)
        effects = [text for effect in action.effects for text in self._effects(effect)]
        cost = self._cost(action) if keyword == ":action" else ""
        if keyword != ":action":  # which is not to happen where its condition fails
            self._may_be_negated(*action.preconditions)
        precondition = form("and", *map(self.expression, action.preconditions))
        return form(heading, ":precondition", precondition, ":effect", form("and", *effects, cost))

    def _durative(self, action: DurativeAction) -> str:
        heading = self._heading(":durative-action", action)
        conditions, effects = [], []
        for span, nodes in action.conditions.items():
            first, last = _moment(span.lower), _moment(span.upper)
            moments = [first] * (not span.is_left_open()) + ["over all"] + [last] * (not span.is_right_open())
            for moment in [first] if first == last else moments:
                conditions += [form(moment, self.expression(node)) for node in nodes]
        for timing, timed in action.effects.items():
            effects += [text for effect in timed for text in self._effects(effect, _moment(timing))]
        for span, continuous in action.continuous_effects.items():
            if (_moment(span.lower), _moment(span.upper)) != ("at start", "at end"):
                raise UnsupportedError(f"a continuous effect of {action.name} does not last from its start to its end")
            effects += [text for effect in continuous for text in self._effects(effect)]
        if cost := self._cost(action):
            effects.append(form("at start", cost))
        if self._locks:
            objects = [each for each in action.parameters if not each.type.is_real_type()]
            word = self.name("lock", f"running-{action.name}")
            self._predicates.append(form(word, self._typed(objects)))
            lock = form(word, *map(self._parameter, objects))
            conditions.append(f"(at start (not {lock}))")
            effects += [f"(at start {lock})", f"(at end (not {lock}))"]
        body = f":condition {form('and', *conditions)} :effect {form('and', *effects)}"
        return form(heading, ":duration", self._duration(action), body)

    def _duration(self, action: DurativeAction) -> str:
        span = action.duration
        lower, upper = self.expression(span.lower), self.expression(span.upper)
        if lower == upper and not (span.is_left_open() or span.is_right_open()):
            return f"(= ?duration {lower})"
        self.needs_margins |= span.is_left_open() or span.is_right_open()
        above, below = ">" if span.is_left_open() else ">=", "<" if span.is_right_open() else "<="
        return f"(and ({above} ?duration {lower}) ({below} ?duration {upper}))"

    def _domain(self) -> str:
        task, functions = self.task, ["(total-cost)"] * self._has_costs()
        types = [f"{self._type(t)} - {self._type(t.father) if t.father else 'object'}" for t in task.user_types]
        objects = [f"{self.name('object', each.name)} - {self._type(each.type)}" for each in task.all_objects]
        for fluent in task.fluents:
            if fluent.type.is_user_type():
                raise UnsupportedError(f"the fluent {fluent.name} has objects for values, which is not supported")
            declaration = form(self.name("fluent", fluent.name), self._typed(fluent.signature))
            (self._predicates if fluent.type.is_bool_type() else functions).append(declaration)
        bodies = [
            self._durative(each) if isinstance(each, DurativeAction) else self._untimed(":action", each)
            for each in task.actions
        ]
        bodies += [self._untimed(":process", each) for each in task.processes]
        bodies += [self._untimed(":event", each) for each in task.events]
        sections = {
            ":types": types,
            ":constants": objects,
            ":predicates": self._predicates,
            ":functions": functions,
            ":parameters-bound": self._bounds,
        }
        declarations = [form(keyword, *entries) for keyword, entries in sections.items() if entries]
        return "\n  ".join(["(define (domain up)", *declarations, *bodies]) + ")\n"

    def _literal(self, fluent: FNode, value: FNode) -> str:
        if value.is_bool_constant():
            return self.expression(fluent) if value.is_true() else form("not", self.expression(fluent))
        return form("=", self.expression(fluent), self.expression(value))

    def _initial_state(self) -> Iterator[str]:
        task, values = self.task, {}
        for fluent, default in task.fluents_defaults.items():
            if not default.is_false():  # false facts can be too many to list
                values.update(dict.fromkeys(get_all_fluent_exp(task, fluent), default))
        values.update(task.explicit_initial_values)
        yield from (self._literal(fluent, value) for fluent, value in values.items() if not value.is_false())
        for timing, effects in task.timed_effects.items():
            for effect in (each for general in effects for each in general.expand_effect(task)):
                value = effect.value.simplify()
                if effect.is_conditional() or not effect.is_assignment() or not value.is_constant():
                    raise UnsupportedError(f"the timed effect {effect} does not simply assign a constant")
                yield form("at", number(timing.delay), self._literal(effect.fluent, value))

    def _type_bounds(self, fluent: Fluent) -> Iterator[str]:
        """Yield constraints in the negative, which a fluent with no value then meets."""
        if fluent.type.is_bool_type():
            return
        term = form(self.name("fluent", fluent.name), *map(self._parameter, fluent.signature))
        for relation, limit in (("<", fluent.type.lower_bound), (">", fluent.type.upper_bound)):
            if limit is not None:
                rule = f"(always (not ({relation} {term} {number(limit)})))"
                yield f"(forall ({self._typed(fluent.signature)}) {rule})" if fluent.signature else rule

    def _objective(self) -> str:
        metric = self._metric
        if self._has_costs():
            return "minimize (total-cost)"
        if metric is None or metric.is_minimize_makespan():
            return "minimize (total-time)"
        if metric.is_minimize_expression_on_final_state():
            return f"minimize {self.expression(metric.expression)}"
        if metric.is_maximize_expression_on_final_state():
            return f"maximize {self.expression(metric.expression)}"
        raise UnsupportedError(f"the metric {metric} is not supported")

    def _problem(self) -> str:
        task = self.task
        if task.timed_goals:
            raise UnsupportedError("timed goals are not supported")
        constraints = [self.expression(each) for each in task.trajectory_constraints]
        constraints += [rule for fluent in task.fluents for rule in self._type_bounds(fluent)]
        sections = [
            "\n    ".join(["(:init", *self._initial_state()]) + ")",
            form(":goal", form("and", *map(self.expression, task.goals))),
            form(":constraints", form("and", *constraints)) if constraints else "",
            form(":metric", self._objective()),
        ]
        return "\n  ".join(["(define (problem up) (:domain up)", *sections]) + ")\n"


def _compares_reals(node: FNode) -> bool:
    if node.is_le() or node.is_lt() or node.is_equals():
        return any(side.type.is_real_type() for side in node.args)
    return any(map(_compares_reals, node.args))


def _moment(timing: Timing) -> str:
    if timing.delay:
        raise UnsupportedError(f"a condition or an effect at {timing} is not supported")
    return "at start" if timing.is_from_start() else "at end"
