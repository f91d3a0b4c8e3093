"""Makes the project's own Python environment, and keeps it in step with pyproject.toml."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run_in_environment(*arguments: str, developer_tools: bool, cwd: Path | None = None) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked the version
        sys.exit("Reducta needs Python 3.11 or newer.")
    stamp = FOLDER / "installed"
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed = stamp.read_text() if stamp.exists() else ""
    if installed not in ([f"{version} dev"] if developer_tools else [version, f"{version} dev"]):
        print(f"Installing into {FOLDER}. This happens once.", file=sys.stderr)
        venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
        if status := subprocess.call(
            [PYTHON, "-m", "pip", "install", "-q", "-e", ".[dev]" if developer_tools else "."],
            cwd=ROOT,
            stdout=sys.stderr,
        ):
            return status
        stamp.write_text(f"{version} dev" if developer_tools else version)
    return subprocess.call([PYTHON, *arguments], cwd=cwd)
