"""Runs the tests, installing what they need the first time. Arguments go to pytest."""

import sys

from environment import ROOT, run_in_environment

if __name__ == "__main__":
    sys.exit(run_in_environment("-m", "pytest", *sys.argv[1:], developer_tools=True, cwd=ROOT))
