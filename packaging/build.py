"""Builds the standalone application for this system in dist/, installing what that needs the first time."""

import sys

from environment import ROOT, run_in_environment

if __name__ == "__main__":
    sys.exit(run_in_environment(str(ROOT / "packaging" / "standalone.py"), developer_tools=True, cwd=ROOT))
