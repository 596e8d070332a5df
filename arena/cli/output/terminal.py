"""Prints lines and tables in which any text stays text."""

import sys
from collections.abc import Iterator
from typing import IO, Any

from rich.console import Console
from rich.segment import Segment

from arena.files.streams import printable


def say(*lines: str, err: bool = False) -> None:
    """Print each argument as one line, even if a name or a message in it holds a line break."""
    text = "\n".join(" ".join(line.splitlines()) for line in lines)
    print(text, file=sys.stderr if err else sys.stdout, flush=True)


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
