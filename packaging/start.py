"""Starts Reducta from a checkout, installing what it needs the first time. Arguments are passed on."""

import sys

from environment import ROOT, run_in_environment

if __name__ == "__main__":
    sys.exit(run_in_environment(str(ROOT / "main.py"), *sys.argv[1:], developer_tools=False))
