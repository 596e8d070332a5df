"""Parses names and numbers as people type them and spreadsheets format them."""

import re
import unicodedata
from functools import lru_cache
from typing import Final

from arena.engine.errors import quoted
from arena.engine.model.money import MAX_CENTS, cents

ID: Final = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}\Z")
ID_RULE: Final = "Use up to 64 small letters, digits, hyphens and underscores."

# Money has at most two decimals, so a mark before three digits can only group thousands.
_NUMBER: Final = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<mark>[,.' ])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<part>\d{1,2}|\d\d00+))?"
)
_SIGN: Final = r"(?:USD|EUR|GBP|[$£¥\u20a0-\u20bf])"
_CURRENCY: Final = re.compile(rf"^(?:US\$|{_SIGN})\s*|\s*{_SIGN}$")


class BadCell(ValueError):
    """A cell that cannot be parsed. Its two arguments are the cause and the fix."""


def slug(text: str) -> str:
    """Make an id from a name: Café & Bar becomes cafe-and-bar."""
    plain = unicodedata.normalize("NFKD", text.replace("&", " and ").replace("'", ""))
    words = re.findall(r"[a-z0-9]+", plain.encode("ascii", "ignore").decode().lower())
    return "-".join(words)[:64]


def keyword(text: str) -> str:
    """Normalize a kind, group or loop: Light Blue and light-blue both become light_blue."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())


@lru_cache(maxsize=4096)
def squeezed(text: str) -> str:
    """Return only a text's letters and digits, to compare it however it is spaced or cased."""
    return "".join(filter(str.isalnum, text[:200].casefold()))


def is_blank(cell: str) -> bool:
    """Return whether a cell is empty, or holds what people and programs write for nothing."""
    return cell.strip("$€£ -\u2013\u2014").lower() in ("", "none", "null", "nan", "n/a", "[]")


def is_zero(cell: str) -> bool:
    return bool(re.fullmatch(r"\W{0,4}0[0.,]*\W{0,4}", cell))


def money(cell: str) -> int:
    """Return the cents in 1200, $1,200, 1 200, 1.200,50 and the like, or raise BadCell."""
    text = _CURRENCY.sub("", cell.strip()).replace("\u2019", "'")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d\d", text):  # a spreadsheet's scientific format
        text = f"{float(text.replace(',', '.')):.2f}"
    match = _NUMBER.fullmatch(text) if 0 < len(text) < 30 else None
    if not match:
        fix = "Write dollars, not below zero and with at most two decimals, such as 1200 or 12.50."
        raise BadCell(f"{quoted(cell)} is not an amount.", fix)
    if re.fullmatch(r"\d+\.\d{3}", text):
        fix = f"Write {text.replace('.', '')} or {float(text):.2f}."
        raise BadCell(f"{quoted(cell)} could be thousands or decimals.", fix)
    amount = cents(float(re.sub(r"\D", "", match["whole"]) + "." + (match["part"] or "0")))
    if amount > MAX_CENTS:
        raise BadCell(f"{quoted(cell)} is over the limit.", "Keep it to $1 billion.")
    return amount


def number(cell: str) -> float:
    """Return the number in a cell, with a decimal point or comma, or raise BadCell."""
    text = cell.strip().removesuffix("°").replace("\u2212", "-")
    if not re.fullmatch(r"[-+]?(\d{1,6}([.,]\d*)?|[.,]\d+)", text):
        raise BadCell(f"{quoted(cell)} is not a number.", "Write one such as 3 or 2.5.")
    value = float(text.replace(",", "."))
    return int(value) if value.is_integer() else value
