"""Starts the window or the command line."""

import io
import os
import sys
from pathlib import Path

COMMANDS = ("methods", "run", "measure", "classify", "compare")


def main() -> int:
    arguments = sys.argv[1:]
    if sys.stdout is None and all(map(os.path.isfile, arguments)):
        del arguments[1:]  # several files dropped on the Windows program, which has nowhere to print a refusal
    _mend_streams()
    if arguments == ["--self-test"]:
        from gui.self_test import self_test

        return self_test()
    if len(arguments) > 1 or any(word in COMMANDS or word.startswith("-") for word in arguments):
        from engine.cli.commands import command_line

        return command_line(arguments)
    from gui.app import start

    return start(*arguments)


def _mend_streams() -> None:
    """A windowed program has none, and a narrow code page lacks some letters."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or Path(os.devnull).open("w")  # noqa: SIM115 - open until the program ends
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)


if __name__ == "__main__":
    sys.exit(main())
