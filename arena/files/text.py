"""Reads text files as editors and spreadsheets save them."""

import json
import math
import re
import unicodedata
from pathlib import Path
from typing import Final

from arena.files.bounded import MB, UnreadableFile, read_bytes
from arena.files.problems import FileLine

MAX_FILE_BYTES: Final = MB
_MAX_ACCENTS: Final = 100  # on one letter; putting them in order takes quadratic time


def decode(data: bytes) -> str | None:
    """Return the text of UTF-8, UTF-16, UTF-32 or Windows-1252 bytes, or None if they are not text.

    Left to rank encodings by how tidy the text looks, the library refuses short files and takes
    a lone UTF-8 euro sign for Windows-1252. So it is offered only the form of Unicode that the
    first bytes allow, no text is too messy, and Windows-1252 comes after it.
    """
    from charset_normalizer import from_bytes  # Imported here to keep `import arena` quick.

    encodings = [json.detect_encoding(data).removesuffix("-sig"), "cp1252"]
    matches = from_bytes(
        data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)
    # A stored game folder may hold one of the five bytes that Windows-1252 lacks, and must open.
    text = data.decode("cp1252", "replace") if match is None else str(match)
    return None if "\0" in text else text.lstrip("\ufeff")


def read_text(path: Path) -> str:
    """Return a file's text in NFC with "\\n" ending each line, or raise UnreadableFile."""
    text = decode(read_bytes(path, MAX_FILE_BYTES))
    if text is None:
        fix = "Save it as plain text (CSV from a spreadsheet) in UTF-8."
        raise UnreadableFile(path, "The file is not text in UTF-8, UTF-16 or Windows-1252.", fix)
    if not text.isascii() and b"\1" * (_MAX_ACCENTS + 1) in bytes(map(_is_accent, text)):
        raise UnreadableFile(path, f"A letter has over {_MAX_ACCENTS} accents.", "Remove them.")
    text = unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text))
    # A file that was copied from a chat may still have the fence around it.
    fenced = re.fullmatch(r"```\w*(\n.*\n)```", text.rstrip(), re.DOTALL)
    return fenced[1] if fenced else text


def _is_accent(char: str) -> bool:
    return unicodedata.combining(unicodedata.normalize("NFKD", char)[0]) > 0


def read_or_report(place: FileLine) -> str | None:
    """Return the text of the place's file, or report why it is unreadable and return None."""
    try:
        return read_text(place.file)
    except UnreadableFile as error:
        place.report(error.cause, error.fix)
        return None
