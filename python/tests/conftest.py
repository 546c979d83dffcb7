import subprocess
import sys

import pytest


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Return a function that writes a bundled example into the working directory, which is a fresh one."""
    monkeypatch.chdir(tmp_path)

    def write(name):
        subprocess.run([sys.executable, "-m", "mxplan", "example", name, "."], check=True, capture_output=True)
        return "domain.pddl", "problem.pddl"

    return write
