"""Text files as editors and spreadsheets save them."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Final

from arena.engine.errors import SetupError
from arena.files.problems import FileLine

MAX_FILE_BYTES: Final = 1_000_000


class UnreadableFile(SetupError):
    def __init__(self, path: Path, cause: str, fix: str) -> None:
        super().__init__(path, cause, fix)
        self.path, self.cause, self.fix = path, cause, fix

    def __str__(self) -> str:
        return f"{self.path}: {self.cause} {self.fix}"


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})."
        raise UnreadableFile(path, cause, "Check its name and permissions.") from None
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableFile(path, "The file is over the limit of 1 MB.", "Make it smaller.")
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, 16 or 32, with or without a BOM
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        fix = "Save it as plain text (CSV from a spreadsheet) in UTF-8."
        raise UnreadableFile(path, "The file is not text in UTF-8, UTF-16 or Windows-1252.", fix)
    return unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff")))


def read_or_report(place: FileLine) -> str | None:
    try:
        return read_text(place.file)
    except UnreadableFile as error:
        place.report(error.cause, error.fix)
        return None
