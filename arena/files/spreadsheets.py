"""Keeps a user's text from running as a formula in a spreadsheet."""

FORMULA_STARTS = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")


def spreadsheet_text(cell: str) -> str:
    """Escape a cell such as =SUM(A1), which a spreadsheet would run as a formula."""
    parts = cell.split(";")
    return ";".join(f"'{p}" if p.lstrip().startswith(FORMULA_STARTS) else p for p in parts)
