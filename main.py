"""Starts the window or the command line."""

import sys

COMMANDS = ("methods", "run", "measure", "classify", "compare")


def main() -> int:
    arguments = sys.argv[1:]
    if arguments == ["--self-test"]:
        from gui.self_test import self_test

        return self_test()
    if len(arguments) > 1 or any(word in COMMANDS or word.startswith("-") for word in arguments):
        from engine.cli.commands import command_line

        return command_line(arguments)
    from gui.app import start

    return start(*arguments)


if __name__ == "__main__":
    sys.exit(main())
