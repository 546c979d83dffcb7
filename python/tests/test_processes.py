"""However a run is left, its process and its folder go."""

import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import mxplan

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

# The first plan comes at once. A cheaper one would need x² = 2y² + 1/2 in whole numbers, which is sought without end.
DOMAIN = """(define (domain d) (:predicates (done)) (:functions (x) (y) (total-cost))
  (:action a :effect (increase (x) 1))
  (:action b :effect (increase (y) 1))
  (:action pay :effect (and (done) (increase (total-cost) 1)))
  (:action win :precondition (= (* (x) (x)) (+ 0.5 (* 2 (y) (y)))) :effect (done)))"""
PROBLEM = "(define (problem p) (:domain d) (:init (= (x) 1) (= (y) 1)) (:goal (done)) (:metric minimize (total-cost)))"
ENDLESS = {"improve": True, "time_limit": "24h", "threads": 1}


@pytest.fixture(autouse=True)
def no_folder_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    yield
    assert not list(tmp_path.iterdir())


def started():
    run = mxplan.iter_solve(DOMAIN, PROBLEM, **ENDLESS)
    assert next(run).cost == 1
    assert exists(run.pid)
    return run


def exists(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_stop_returns_the_best_plan():
    run = started()
    result = run.stop()
    assert (result.status, result.cost, result.limit) == ("solved", 1, "interrupt")
    assert not exists(run.pid)


def test_another_thread_stops_a_run():
    run = started()
    with ThreadPoolExecutor() as pool:
        waited = pool.submit(run.result)
        assert run.stop() is waited.result()


def test_another_thread_closes_a_run():
    run = started()
    with ThreadPoolExecutor() as pool:
        waited = pool.submit(list, run)
        run.close()
        assert waited.result() == []
    assert not exists(run.pid)


def test_leaving_a_with():
    with started() as run:
        pass
    assert not exists(run.pid)
    with pytest.raises(mxplan.Error, match="closed"):
        run.result()


def test_dropping_the_iterator():
    pid = started().pid
    assert not exists(pid)


def test_an_interrupt_while_waiting():
    run = started()
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            run.result()
    finally:
        signal.signal(signal.SIGALRM, earlier)
    assert not exists(run.pid)
    assert run.best.cost == 1


def test_the_death_of_the_planner_is_an_error():
    run = started()
    os.kill(run.pid, signal.SIGKILL)
    with pytest.raises(mxplan.InternalError, match="code -9"):
        run.result()


def test_the_death_of_python(tmp_path_factory):
    # The planner inherits the pipe's writing end, so the pipe ends only when the planner does.
    script = f"""
import functools, os, subprocess, mxplan
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
run = mxplan.iter_solve({DOMAIN!r}, {PROBLEM!r}, **{ENDLESS!r})
print(next(run).cost, flush=True)
os.kill(os.getpid(), 9)
"""
    environment = {**os.environ, "TMPDIR": str(tmp_path_factory.mktemp("killed"))}
    ended = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment, timeout=120)
    assert (ended.returncode, ended.stdout) == (-9, b"1\n")
