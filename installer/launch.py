"""The part of `run` that every system shares: make .venv match the lock file, then start."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV = "uv==0.14.0"


def step(*command: str | Path) -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Set-up failed at: {' '.join(map(str, command))}")


def python_of(venv: Path) -> Path:
    return venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def find_uv(venv: Path) -> str:
    """uv installs in seconds what takes pip minutes, so fetch it first if need be."""
    python = python_of(venv)
    uv = shutil.which("uv") or shutil.which("uv", path=python.parent)
    if uv:
        if not python.exists():
            step(uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, venv)
        return uv
    if not python.exists():
        step(sys.executable, "-m", "venv", "--without-pip", venv)
    step(python, "-m", "ensurepip")
    step(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", UV)
    return str(python.with_name("uv"))


def set_up(lock_name: str, venv: Path = ROOT / ".venv") -> str:
    """Returns the environment's Python."""
    lock, python = ROOT / "installer" / lock_name, python_of(venv)
    # The folder is part of it, since an environment names its own path and cannot be moved.
    state = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted, stamp = hashlib.sha256(state).digest(), venv / f"{lock.name}.installed"
    if python.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return str(python)
    print(f"Setting up the Python environment in {venv}", file=sys.stderr)
    install = (find_uv(venv), "pip", "install", "--python", str(python))
    # Unlike pip, uv compiles nothing unasked. Where Python may not cache, every start would.
    step(*install, "--compile-bytecode", "--no-deps", "--require-hashes", "--requirements", lock)
    step(*install, "--quiet", "--no-deps", "--reinstall", "--editable", ROOT)
    step(python, "-m", "compileall", "-q", ROOT / "app")
    stamp.write_bytes(wanted)
    return str(python)


def main(arguments: list[str]) -> None:
    match arguments:
        case ["test", *rest]:
            command = [set_up("requirements-dev.lock"), "-m", "pytest", *rest]
            os.chdir(ROOT)
        case ["benchmark" | "rehearse" | "prove" as job, *rest]:
            module = {"benchmark": "benchmarks", "rehearse": "rehearsal", "prove": "installs"}[job]
            command = [set_up("requirements-dev.lock"), "-m", module, *rest]
            os.chdir(ROOT / "tests")
        case ["package", *rest]:
            # Apart, or the package would take in whatever a library can find among the test tools.
            python = set_up("requirements-package.lock", ROOT / "build" / "venv")
            command = [python, "-m", "package", *rest]
            os.chdir(ROOT / "installer")
        case _:
            # -P keeps a folder named like a library, in the working folder, from shadowing it.
            command = [set_up("requirements.lock"), "-P", "-m", "baseliner", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.run(command, check=False).returncode)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
