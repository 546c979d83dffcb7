"""A build backend (PEP 517 and 660) that compiles the command into the wheel.

It needs Go and no Python package, so it also works with no index in reach. GOOS and GOARCH choose the platform, and
MXPLAN_VERSION the version. As a script, it writes a wheel or an sdist: build_mxplan.py wheel|sdist FOLDER.
"""

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from email.parser import HeaderParser
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PACKAGE = PROJECT / "src" / "mxplan"
IS_SDIST = (PROJECT / "PKG-INFO").exists()
MODULE = PROJECT / "go" if IS_SDIST else PROJECT.parent
COMMAND = "./cmd/mxplan"

METADATA = """\
Metadata-Version: 2.2
Name: mxplan
Version: {version}
Summary: A planner for missions that mix logic with continuous motion
License: Apache-2.0
Classifier: Typing :: Typed
Requires-Python: >=3.10
Provides-Extra: up
Requires-Dist: unified-planning>=1.3; extra == "up"
Description-Content-Type: text/markdown

"""

# The binary is static, so it suits any C library. Go itself sets the oldest macOS.
PLATFORMS = {
    "linux/amd64": ["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
    "linux/arm64": ["manylinux_2_17_aarch64", "musllinux_1_1_aarch64"],
    "darwin/amd64": ["macosx_12_0_x86_64"],
    "darwin/arm64": ["macosx_12_0_arm64"],
    "windows/amd64": ["win_amd64"],
    "windows/arm64": ["win_arm64"],
}
# A wheel for any other platform serves only where it is built.
LOCAL_PLATFORM = re.sub(r"\W", "_", sysconfig.get_platform())

# 1980, the first date that zip knows. Tools that turn an sdist into a wheel refuse an earlier one.
EPOCH = 315532800


def go(*arguments: str) -> str:
    if not shutil.which("go"):
        raise SystemExit("building mxplan needs Go (https://go.dev/dl); a wheel from a release needs none")
    if not (MODULE / "go.mod").exists():
        raise SystemExit(f"mxplan's Go source is not in {MODULE}; build from a whole checkout, or from an sdist")
    environment = {**os.environ, "CGO_ENABLED": "0", "GOWORK": "off"}
    return subprocess.check_output(["go", *arguments], cwd=MODULE, env=environment, encoding="utf-8").strip()


def version() -> str:
    """Spell a release's name, such as v1.2.0-rc.1, as PEP 440 does."""
    if IS_SDIST:
        return str(HeaderParser().parsestr((PROJECT / "PKG-INFO").read_text("utf-8"))["Version"])
    name = os.environ.get("MXPLAN_VERSION", "v0.dev0")
    parts = re.fullmatch(r"v(\d+(?:\.\d+)*)(?:[-.]?(alpha|beta|rc|dev)\.?(\d*))?(?:[-+]([0-9a-z.+-]+))?", name.lower())
    if not parts:
        raise SystemExit(f"{name} is no version for a wheel; use the form v1.2.0 or v1.2.0-rc.1")
    release, stage, number, local = parts.groups()
    if stage:
        release += {"alpha": "a", "beta": "b", "rc": "rc", "dev": ".dev"}[stage] + str(int(number or 0))
    return release + ("+" + ".".join(re.findall(r"\w+", local)) if local else "")


def metadata() -> bytes:
    return METADATA.format(version=version()).encode() + (PROJECT / "README.md").read_bytes()


def sources(folder: Path) -> dict[str, bytes]:
    paths = [*folder.rglob("*.py"), *folder.rglob("py.typed")]
    return {path.relative_to(folder.parent).as_posix(): path.read_bytes() for path in paths}


def compile_into(folder: Path) -> Path:
    binary = folder / ("mxplan" + go("env", "GOEXE"))
    name = os.environ.get("MXPLAN_VERSION", "v" + version())
    stamp = f"-s -w -X {go('list', '-m')}/internal/cli.version={name}"
    go("build", "-trimpath", "-buildvcs=false", "-ldflags", stamp, "-o", str(binary), COMMAND)
    return binary


def licences() -> dict[str, bytes]:
    """The binary holds its dependencies' code, so their licences go with it."""
    listing = go("list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", COMMAND)
    modules = dict(line.split(" ", 1) for line in listing.splitlines() if line) | {"go": go("env", "GOROOT")}
    return {
        f"{module}/{path.name}": path.read_bytes()
        for module, folder in modules.items()
        for path in Path(folder).glob("LICENSE*")
    }


def write_wheel(folder: str, files: dict[str, bytes]) -> str:
    platforms = PLATFORMS.get("/".join(go("env", "GOOS", "GOARCH").split()), [LOCAL_PLATFORM])
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    info = f"mxplan-{version()}.dist-info"
    files = files | {f"{info}/licenses/{name}": text for name, text in licences().items()}
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: build_mxplan\nRoot-Is-Purelib: false\n{tags}".encode()
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\nmxplan = mxplan.__main__:main\n"
    files = dict(sorted(files.items(), key=lambda item: (item[0].startswith(info), item[0])))
    record = ""
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(data)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel = f"mxplan-{version()}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(Path(folder, wheel), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name.startswith("mxplan/bin/") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        binary = compile_into(Path(folder))
        return write_wheel(wheel_directory, sources(PACKAGE) | {f"mxplan/bin/{binary.name}": binary.read_bytes()})


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    compile_into(PACKAGE / "bin")
    return write_wheel(wheel_directory, {"mxplan.pth": os.fsencode(PACKAGE.parent) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Pack the package, and under go/ what the command is compiled from on any system."""
    each_file = "".join(
        "{{range ." + kind + "}}{{$.Dir}}/{{.}}\n{{end}}" for kind in ("GoFiles", "IgnoredGoFiles", "EmbedFiles")
    )
    listing = go("list", "-deps", "-f", "{{if and .Module .Module.Main}}" + each_file + "{{end}}", COMMAND)
    paths = [Path(line).resolve() for line in listing.splitlines() if line]
    paths += [MODULE / name for name in ("go.mod", "go.sum", "LICENSE")]
    files = {f"go/{path.relative_to(MODULE).as_posix()}": path.read_bytes() for path in paths}
    files |= {name: (PROJECT / name).read_bytes() for name in ("pyproject.toml", "README.md")}
    files |= sources(PROJECT / "src") | sources(PROJECT / "backend") | {"PKG-INFO": metadata()}

    top = f"mxplan-{version()}"
    with tarfile.open(Path(sdist_directory, f"{top}.tar.gz"), "w:gz") as archive:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(f"{top}/{name}")
            entry.size, entry.mtime = len(data), EPOCH
            archive.addfile(entry, io.BytesIO(data))
    return f"{top}.tar.gz"


if __name__ == "__main__":
    (build_sdist if sys.argv[1] == "sdist" else build_wheel)(sys.argv[2])
