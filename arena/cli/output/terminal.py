"""Keeps text from files, names and servers from steering the terminal or crashing the output."""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import IO, Any, Final, cast

from rich.console import Console
from rich.segment import Segment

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


def say(*lines: str, err: bool = False) -> None:
    """Print each argument as one line, even if a name or a message in it holds a line break."""
    text = "\n".join(" ".join(line.splitlines()) for line in lines)
    print(text, file=sys.stderr if err else sys.stdout, flush=True)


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


class PlainConsole(Console):
    """A rich console that reads no markup, and sends the terminal no codes but its own."""

    def __init__(self, stderr: bool = False, soft_wrap: bool = False) -> None:
        super().__init__(
            stderr=stderr, soft_wrap=soft_wrap, markup=False, highlight=False, emoji=False
        )

    @property  # type: ignore[misc]
    def file(self) -> IO[str]:
        """The stream behind the guard, which would not let a progress bar move the cursor."""
        stream = super().file
        return getattr(stream, "unguarded", stream)

    def render(self, renderable: Any, options: Any = None) -> Iterator[Segment]:
        if isinstance(renderable, str):  # before it is measured, so that columns line up
            renderable = printable(renderable, self.encoding)
        for segment in super().render(renderable, options):
            text = segment.text if segment.control else printable(segment.text, self.encoding)
            yield segment._replace(text=text)
