from fractions import Fraction

import pytest

up = pytest.importorskip("unified_planning.shortcuts")
plans = pytest.importorskip("unified_planning.plans")
pytest.importorskip("mxplan.up").register()
up.get_environment().credits_stream = None


def solve(problem, **params):
    with up.OneshotPlanner(name="mxplan", params=params) as planner:
        return planner.solve(problem)


def judge(problem, plan):
    with up.PlanValidator(name="mxplan") as validator:
        return validator.validate(problem, plan)


def counter(most=10):
    """Go from 1 to 3 by steps of 3 at a cost of 1, of -1 at 1, and of 1 at 4. The names are no good in PDDL."""
    problem = up.Problem("a counter")
    value = problem.add_fluent("not", up.IntType(1, most), default_initial_value=1)
    costs = {}
    for name, amount, cost in (("Add", 3, 1), ("add", 1, 4), ("1 less", -1, 1)):
        action = up.InstantaneousAction(name)
        (action.add_increase_effect if amount > 0 else action.add_decrease_effect)(value, abs(amount))
        problem.add_action(action)
        costs[action] = cost
    problem.add_goal(up.Equals(value, 3))
    problem.add_quality_metric(up.MinimizeActionCosts(costs))
    return problem


def sequence(problem, *names):
    return plans.SequentialPlan([problem.action(name)() for name in names])


def names(plan):
    return [each.action.name for each in plan.actions]


def test_bounds_of_types_hold():
    assert names(solve(counter()).plan) == ["Add", "1 less"]
    assert names(solve(counter(most=3)).plan) == ["add"] * 2


def test_anytime_ends_with_the_outcome():
    with up.AnytimePlanner(name="mxplan") as planner:
        *earlier, last = planner.get_solutions(counter())
    assert {each.status.name for each in earlier} == {"INTERMEDIATE"}
    assert (last.status.name, last.metrics["cost"]) == ("SOLVED_OPTIMALLY", "2")


def test_validates_and_repairs():
    problem = counter()
    assert list(judge(problem, sequence(problem, "Add", "1 less")).metric_evaluations.values()) == [2]
    assert judge(problem, sequence(problem, "Add")).reason.name == "UNSATISFIED_GOALS"
    assert judge(problem, sequence(problem, "1 less", "Add")).inapplicable_action.action.name == "1 less"
    with up.PlanRepairer(name="mxplan") as repairer:
        assert judge(problem, repairer.repair(problem, sequence(problem, "Add")).plan)


def pouring(goal):
    problem = up.Problem("pouring")
    level = problem.add_fluent("level", up.RealType(), default_initial_value=0)
    empty = problem.add_fluent("empty", default_initial_value=True)
    pour = up.InstantaneousAction("pour", litres=up.RealType(0, 2))
    pour.add_precondition(empty)
    pour.add_effect(empty, False)
    pour.add_increase_effect(level, pour.litres)
    problem.add_action(pour)
    problem.add_goal(goal(level))
    return problem


def test_real_parameters_come_back_as_exact_fractions():
    (step,) = solve(pouring(lambda level: up.Equals(3 * level, 1))).plan.actions
    assert step.actual_parameters[0].constant_value() == Fraction(1, 3)


def test_a_plan_that_is_only_nearly_valid_must_be_asked_for():
    problem = pouring(lambda level: up.Equals(level * level, 2))
    refused = solve(problem, first=True)
    assert refused.plan is None
    assert "not exact" in refused.log_messages[0].message
    (step,) = solve(problem, exact=False).plan.actions
    assert step.actual_parameters[0].constant_value() == pytest.approx(2**0.5, abs=1e-6)


def filling(goal, start=0):
    problem = up.Problem("filling")
    level = problem.add_fluent("level", up.RealType(), default_initial_value=start)
    problem.add_goal(goal(level))
    return problem, level


def test_parts_add_up_to_a_round_amount():
    problem, level = filling(lambda level: up.Equals(level, 10))
    fill = up.InstantaneousAction("fill", litres=up.RealType(0, 3))
    fill.add_increase_effect(level, fill.litres)
    problem.add_action(fill)
    assert sum(step.actual_parameters[0].constant_value() for step in solve(problem, threads=1).plan.actions) == 10


@pytest.mark.parametrize(
    ("goal", "status"),
    [
        (lambda level: up.GT(level, 0), "UNSOLVABLE_INCOMPLETELY"),
        (lambda level: up.Not(up.Equals(level, 0)), "UNSOLVABLE_INCOMPLETELY"),
        (lambda level: up.GE(level, 1), "UNSOLVABLE_PROVEN"),
    ],
)
def test_a_proof_does_not_rest_on_the_tolerance(goal, status):
    problem, _ = filling(goal, start=Fraction(1, 10**7))
    assert solve(problem).status.name == status


def test_another_kind_is_refused_by_name():
    problem = ticking()
    problem.discrete_time = True
    with pytest.warns(UserWarning, match="mxplan"):
        result = solve(problem)
    assert result.status.name == "UNSUPPORTED_PROBLEM"
    assert "DISCRETE_TIME" in result.log_messages[0].message


def ticking():
    problem = up.Problem("ticking")
    ticks = problem.add_fluent("ticks", up.IntType(), default_initial_value=0)
    odd = problem.add_fluent("odd", default_initial_value=False)
    tick = up.DurativeAction("tick")
    tick.set_fixed_duration(Fraction(10, 3))
    tick.add_increase_effect(up.EndTiming(), ticks, 1)
    tick.add_effect(up.EndTiming(), odd, up.Not(odd))
    problem.add_action(tick)
    problem.add_goal(up.And(up.GE(ticks, 2), odd))
    problem.add_quality_metric(up.MinimizeMakespan())
    return problem


def test_an_action_overlaps_itself_only_if_allowed():
    problem = ticking()
    steps = solve(problem).plan.timed_actions
    assert [length for _, _, length in steps] == [Fraction(10, 3)] * 3
    assert steps[-1][0] >= Fraction(20, 3)
    crowded = plans.TimeTriggeredPlan([(Fraction(i), action, length) for i, (_, action, length) in enumerate(steps)])
    assert not judge(problem, crowded)
    problem.self_overlapping = True
    assert judge(problem, crowded)


def test_what_the_kinds_cannot_tell_is_refused_by_name():
    problem = ticking()
    problem.add_increase_effect(up.GlobalStartTiming(1), problem.fluent("ticks"), 1)
    result = solve(problem)
    assert result.status.name == "UNSUPPORTED_PROBLEM"
    assert "timed effect" in result.log_messages[0].message
