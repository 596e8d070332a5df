"""`load_record`, the public way to open a record."""

from os import PathLike
from pathlib import Path

from arena.records.record import Record


def load_record(path: str | PathLike[str]) -> Record:
    """Read a game's record from a file, which may be gzipped. Raises RecordError."""
    from arena.records.reading import read_record  # pydantic, which `import arena` does without

    return read_record(Path(path))
