"""Builds the standalone application in dist/reducta, installing what that needs the first time."""

import sys

from environment import ROOT, run_in_environment

if __name__ == "__main__":
    description = str(ROOT / "packaging" / "reducta.spec")
    sys.exit(
        run_in_environment("-m", "PyInstaller", "--noconfirm", "--clean", description, developer_tools=True, cwd=ROOT)
    )
