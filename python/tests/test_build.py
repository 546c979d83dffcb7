import importlib.util
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

spec = importlib.util.spec_from_file_location("backend", Path(__file__).parents[1] / "backend" / "build_mxplan.py")
backend = importlib.util.module_from_spec(spec)
spec.loader.exec_module(backend)


@pytest.mark.parametrize(
    ("name", "version"),
    [("v1.2.0", "1.2.0"), ("v1.2.0-rc.1", "1.2.0rc1"), ("v2-beta", "2b0"), ("v1.0.0-3-gab12", "1.0.0+3.gab12")],
)
def test_versions(name, version, monkeypatch):
    monkeypatch.setenv("MXPLAN_VERSION", name)
    assert backend.version() == version


def test_an_sdist_builds_away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("MXPLAN_VERSION", "v1.2.3")
    with tarfile.open(tmp_path / backend.build_sdist(tmp_path)) as sdist:
        sdist.extractall(tmp_path, filter="data")
    monkeypatch.delenv("MXPLAN_VERSION")
    subprocess.run([sys.executable, tmp_path / "mxplan-1.2.3/backend/build_mxplan.py", "wheel", tmp_path], check=True)
    (wheel,) = tmp_path.glob("mxplan-1.2.3-py3-none-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "mxplan-1.2.3.dist-info/licenses/github.com/spf13/cobra/LICENSE.txt" in archive.namelist()
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path / "site", wheel], check=True
    )
    said = subprocess.check_output(
        [sys.executable, "-S", "-m", "mxplan", "--version"], cwd=tmp_path / "site", text=True
    )
    assert said == "mxplan version v1.2.3\n"
