"""A folder that a command fills, in which it changes no file that it did not write itself."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from arena.engine.errors import ArenaError
from arena.files.durable import JsonLinesFile, explaining_write_errors, replace_file

_ENTRY = TypeAdapter(tuple[str, str])


class OutputFolder:
    """Keeps a list of its own files in the folder, by their paths from there.

    A file is listed before it is written, so a kill leaves none unlisted. Its stamp stands for what
    it was made from, so that it need not be made again.
    """

    def __init__(self, path: Path, list_name: str) -> None:
        self.path = path
        self._list = JsonLinesFile(path / list_name)
        self._stamps: dict[str, str] = dict(self._list.read(_ENTRY.validate_python))

    def check_free(self, *names: str) -> None:
        """Raise ArenaError if one of these files is there and is somebody else's."""
        for name in names:
            file = self._file(name)
            if name not in self._stamps and (file.exists() or file.is_symlink()):
                raise ArenaError(
                    f"{file} was not written by this command, and is left as it is. "
                    "Move it away, or choose another --out."
                )

    def names(self) -> list[str]:
        """Return the paths of its own files."""
        return list(self._stamps)

    def stamp_of(self, name: str) -> str:
        """Return the stamp that a file was written with, or nothing if it has none or is gone."""
        return self._stamps.get(name, "") if (self.path / name).is_file() else ""

    def claim(self, name: str) -> Path:
        """List a file that is about to be written, and return its path."""
        self.check_free(name)
        if self._stamps.get(name) != "":
            self._set_stamp(name, "")
        return self.path / name

    def write(self, name: str, data: bytes, stamp: str = "") -> None:
        """Write a whole file. One that is unchanged keeps its time, so an upload can skip it."""
        file = self.claim(name)
        with explaining_write_errors(file):
            if not file.is_file() or file.read_bytes() != data:
                replace_file(file, data)
        if stamp:
            self._set_stamp(name, stamp)

    def remove_all_but(self, kept: Collection[str]) -> None:
        """Delete its own other files, and the folders that this leaves empty."""
        for name in [name for name in self._stamps if name not in kept]:
            file = self._file(name)
            with explaining_write_errors(file):
                file.unlink(missing_ok=True)
            del self._stamps[name]
            with suppress(OSError):  # it is not empty
                for parent in Path(name).parents[:-1]:
                    (self.path / parent).rmdir()
        lines = (orjson.dumps(entry) + b"\n" for entry in sorted(self._stamps.items()))
        replace_file(self._list.path, b"".join(lines))

    def _set_stamp(self, name: str, stamp: str) -> None:
        self._list.add([name, stamp])
        self._stamps[name] = stamp

    def _file(self, name: str) -> Path:
        file = self.path / name
        if not file.parent.resolve().is_relative_to(self.path.resolve()):
            raise ArenaError(f"{file} leads out of {self.path}. Choose another --out.")
        return file


@contextmanager
def open_output(path: Path, command: str) -> Iterator[OutputFolder]:
    """Make or open the folder for an `arena` command, and keep other runs of it out."""
    if path.exists() and not path.is_dir():
        raise ArenaError(f"{path} is a file. --out takes a folder.")
    lock = FileLock(path / f".arena-{command}.lock", blocking=False)
    with explaining_write_errors(Path(lock.lock_file)):
        try:
            lock.acquire()
        except Timeout:
            raise ArenaError(f"Another `arena {command}` is writing {path}. Let it end.") from None
    try:
        yield OutputFolder(path, f".arena-{command}")
    finally:
        lock.release()
