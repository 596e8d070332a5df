"""Keeps text from files, names and servers from steering the terminal or crashing the output."""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import IO, Any, Final, cast

# Controls other than a tab or a line's end, and whatever changes the direction of writing.
_STEERING: Final = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]|\r(?!\n)"
)
_COLOUR_CODE: Final = re.compile(r"\x1b\[[\d;]*m")


def printable(text: str, encoding: str | None) -> str:
    """Return the text with controls, and whatever the encoding lacks, written as \\u escapes.

    They are JSON's escapes, so JSON that passes through still holds the same values.
    """
    text = _STEERING.sub(lambda found: _escaped(found[0]), text)
    if _can_encode(text, encoding):
        return text
    return "".join(char if _can_encode(char, encoding) else _escaped(char) for char in text)


def _escaped(char: str) -> str:
    return json.dumps(char)[1:-1]


def _can_encode(text: str, encoding: str | None) -> bool:
    try:
        text.encode(encoding or "utf-8")
    except UnicodeEncodeError:
        return False
    return True


class _GuardedStream:
    """A standard stream that makes all text printable before writing it."""

    def __init__(self, stream: IO[str]) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        # Libraries colour their own messages. Those codes are dropped, not shown.
        self.unguarded.write(printable(_COLOUR_CODE.sub("", text), self.encoding))
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Guard standard output and standard error, and so the log, while the block runs."""
    out, err = (
        cast(IO[str], _GuardedStream(stream or io.StringIO()))  # None if it has been closed
        for stream in (sys.stdout, sys.stderr)
    )
    with redirect_stdout(out), redirect_stderr(err):
        yield


def print_traceback(text: str) -> None:
    """Show a traceback indented, so that no line of its message can pass for one of ours."""
    print("\n    ".join(text.splitlines()), file=sys.stderr)
