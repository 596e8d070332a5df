"""Parses the cells that hold several figures: rents, and a tax's amounts."""

import re

from arena.engine.errors import quoted
from arena.loader.cells import BadCell, money, number

_SEPARATE = "Write amounts separated by |, such as 2|10|30."


def rents(cell: str) -> tuple[int, ...]:
    """Return the cents in 2|10, [2, 10], 2/10, "2 10 30", "4x; 10x" and the like."""
    parts = _split(cell)
    if "" in parts:
        raise BadCell(f"{quoted(cell)} has a gap.", "Give a figure for every level.")
    figures = [part.strip("'\"").strip("xX\xd7") for part in parts]
    if len(figures) == 1 and not _is_amount(figures[0]) and not re.fullmatch(r"[\d.]+", cell):
        raise BadCell(f"{quoted(cell)} is not an amount, or a list of them.", _SEPARATE)
    return tuple(map(money, figures))


def is_bare_list(cell: str, mark: str) -> bool:
    """Return whether a cell is figures with only this mark between them, and not one amount."""
    return bool(re.fullmatch(rf"\d+({mark}\d+)+", cell)) and not _is_amount(cell)


def _is_amount(cell: str) -> bool:
    try:
        money(cell)
    except BadCell:
        return False
    return True


def _split(cell: str) -> list[str]:
    is_negative = re.fullmatch(r"\([^,;|/ ]*\)", cell)  # as accountants write it
    bracketed = cell[0] + cell[-1] in ("[]", "()", "{}") and not is_negative
    text = (cell[1:-1] if bracketed else cell).strip()
    for mark in ("|", ";", "/", ", "):
        if mark in text:
            return [part.strip() for part in text.rstrip(mark).split(mark)]
    if not bracketed and _is_amount(text):
        return [text]
    parts = text.split(" " if " " in text else ",")
    for earlier, before, part in zip(["", *parts], parts, parts[1:], strict=False):
        # Thousands show in 1,050 by the leading zero, and in 600,1,400 by a rent that falls.
        if re.match(r"0\d", part) or (len(earlier) > len(before) and len(part) == 3):
            raise BadCell(f"{quoted(cell)} could be split in several ways.", _SEPARATE)
    return parts if all(re.search(r"\d", part) for part in parts) else [text]


def amounts(cell: str) -> tuple[tuple[int, ...], float]:
    """Return the cents and the percentage in 200|10%, "10% or $200" and the like."""
    parts = [part.strip() for part in re.split(r"\||(?i: or )", cell)]
    percents = [number(part[:-1]) for part in parts if part.endswith("%")]
    if len(percents) > 1 or not all(0 <= percent <= 100 for percent in percents):
        raise BadCell(f"{quoted(cell)} cannot be used.", "Give one percentage, from 0% to 100%.")
    return tuple(money(part) for part in parts if not part.endswith("%")), sum(percents)
