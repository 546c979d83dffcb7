import itertools
import pickle
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import mxplan

DOMAIN = """(define (domain boat)
  (:types zone)
  (:predicates (afloat) (reef ?z - zone) (visited ?z - zone))
  (:functions (x) (y) (total-cost))
  (:action sail :parameters (?dx ?dy - number) :precondition (afloat)
    :effect (and (increase (x) ?dx) (increase (y) ?dy) (increase (total-cost) (norm ?dx ?dy))))
  (:action visit :parameters (?z - zone) :precondition (and (afloat) (inside ((x) (y)) ?z)) :effect (visited ?z))
  (:event run-aground :parameters (?z - zone) :precondition (and (afloat) (reef ?z) (inside ((x) (y)) ?z))
    :effect (not (afloat))))"""
OPEN_SEA = """(define (problem bay) (:domain boat) (:objects buoy rocks - zone)
  (:regions (buoy (circle 30 0 2)) (rocks (rect 10 -5 20 5)))
  (:init (afloat) (= (x) 0) (= (y) 0)) (:goal (visited buoy)) (:metric minimize (total-cost)))"""
REEF = OPEN_SEA.replace("(afloat)", "(afloat) (reef rocks)")
STRAIGHT = "(sail 28 0) (visit buoy)"


def test_solves_text():
    result = mxplan.solve(DOMAIN, OPEN_SEA)
    assert result
    assert result.status == "solved"
    assert result.cost == pytest.approx(28, abs=1e-3)
    assert result.bound <= result.cost
    assert result.steps[-1] == mxplan.Step("visit", ("buoy",))
    assert str(result).startswith("; Cost: 28")
    assert pickle.loads(pickle.dumps(result)) == result


def test_solves_paths_with_odd_names(example):
    domain, problem = example("lift")
    result = mxplan.solve(Path(domain).rename("-d.pddl").name, Path(problem).rename("(é) 2.pddl"), output="best.plan")
    assert any(step.duration for step in result.steps)
    for plan in (result, result.steps, result.text, "best.plan"):
        assert mxplan.validate("-d.pddl", "./(é) 2.pddl", plan).cost == pytest.approx(result.cost)


def test_each_plan_is_valid_and_better(example):
    task = example("survey")
    with mxplan.iter_solve(*task, threads=1) as run:
        plans = list(run)
    assert plans
    assert all(a.cost > b.cost for a, b in itertools.pairwise(plans))
    assert mxplan.validate(*task, plans[0]).cost == pytest.approx(plans[0].cost)
    assert run.result().cost == plans[-1].cost == run.best.cost


def test_no_plan_is_a_result():
    result = mxplan.solve(DOMAIN, OPEN_SEA.replace("(afloat)", ""))
    assert not result
    assert (result.status, result.cost, result.steps) == ("unsolvable", None, ())
    assert result.reasons
    with pytest.raises(mxplan.InputError, match="has no plan"):
        mxplan.validate(DOMAIN, OPEN_SEA, result)


def test_starts_from_a_plan():
    kept = mxplan.solve(DOMAIN, OPEN_SEA, from_=STRAIGHT, first=True)
    assert (kept.from_.fate, kept.from_.cost) == ("kept", 28)
    repaired = mxplan.solve(DOMAIN, REEF, from_=kept, first=True)
    assert (repaired.from_.fate, repaired.from_.cost, repaired.from_.failure.step) == ("repaired", None, 2)
    assert mxplan.validate(DOMAIN, REEF, repaired)


def test_an_invalid_plan_has_its_cause():
    verdict = mxplan.validate(DOMAIN, REEF, STRAIGHT)
    assert not verdict
    assert (verdict.failure.step, verdict.failure.action) == (2, "(visit buoy)")
    assert verdict.failure.cause.event == "(run-aground rocks)"
    assert verdict.failure.cause.place == pytest.approx((10, 0), abs=1e-3)


def test_plots_outlast_the_working_directory(example, monkeypatch, tmp_path):
    result = mxplan.solve(*example("survey"), first=True)
    monkeypatch.chdir(tmp_path.parent)
    for plot, name in ((result.plot(), "lagoon"), (mxplan.validate(DOMAIN, REEF, STRAIGHT).plot(), "rocks")):
        assert ElementTree.fromstring(plot._repr_svg_()).tag.endswith("svg")
        assert name in plot.svg
    with pytest.raises(ValueError, match="SVG"):
        plot.save(tmp_path / "plot.png")


def test_a_fault_has_its_position():
    with pytest.raises(mxplan.InputError, match=r"^domain\.pddl:5:\d+: error: unknown predicate aflaot") as caught:
        mxplan.solve(DOMAIN.replace(":precondition (afloat)", ":precondition (aflaot)"), OPEN_SEA)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == ("domain.pddl", 5)
    assert error.diagnostics[0].source_line[error.column - 1 :].startswith("aflaot")
    assert error.diagnostics[0].suggestion == "afloat"


@pytest.mark.parametrize(
    ("problem", "options", "kind", "words"),
    [
        ("missing.pddl", {}, mxplan.InputError, "missing.pddl"),
        (OPEN_SEA, {"time_limit": -1}, mxplan.InputError, "--time-limit"),
        (OPEN_SEA, {"colour": "red"}, mxplan.InputError, "unknown flag"),
        (OPEN_SEA, {"clearence": 1}, mxplan.InputError, "did you mean --clearance"),
        (OPEN_SEA, {"seed": object()}, TypeError, "seed cannot be"),
        (OPEN_SEA, {"help": True}, TypeError, "unexpected keyword"),
        (OPEN_SEA.replace("(:goal", "(:constraints (sometime (afloat))) (:goal"), {}, mxplan.UnsupportedError, "some"),
    ],
)
def test_errors_have_their_kinds(problem, options, kind, words):
    with pytest.raises(kind, match=words):
        mxplan.solve(DOMAIN, problem, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_failed_output_does_not_lose_the_plan():
    with pytest.raises(mxplan.InputError, match="cannot write") as caught:
        mxplan.solve(DOMAIN, OPEN_SEA, output="/dev/full")
    assert caught.value.result.status == "solved"


def test_warnings_point_at_the_caller_and_at_the_file():
    with pytest.warns(mxplan.PlannerWarning) as caught:
        result = mxplan.solve(DOMAIN, OPEN_SEA.replace(":domain boat", ":domain ship"))
    assert caught[0].filename == __file__
    assert caught[0].message.diagnostics[0].line == 1
    assert result.warnings == (str(caught[0].message),)
