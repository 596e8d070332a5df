"""Starts the `arena` command.

It lies outside the package, whose import takes long enough for a Ctrl-C to land in it.
"""

import sys


def main() -> None:
    try:
        from arena.cli.main import main as run
    except KeyboardInterrupt:
        sys.exit(130)  # as after any later Ctrl-C
    run()
