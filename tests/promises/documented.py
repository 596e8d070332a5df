"""Keeps out of a new release's pins the attributes and arguments that nobody was told of."""

import re
from functools import cache

from tests.docs.generated import ROOT

# Attributes that are not public, though the manual has the same word for something else.
NAMESAKES = {
    "rules": "assets importance orders previews stages",
    "table": "warnings",
    "table.deeds": "built cache",
    "offer.give": "assets extras",
    "deal": "assets",
    "Party": "kind",
    "Player": "kind",
    "record": "digest",
    "Record": "digest",
    "compare()": "of",
}


@cache
def words_in_code():
    """Every word that the pages for users set as code."""
    pages = [page for page in (ROOT / "docs").glob("*.md") if page.name != "architecture.md"]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", text))))


def only_documented(thing, members):
    """A thing's members that the manual names, without optional arguments that it does not."""
    if not isinstance(members, dict):
        return members
    known = words_in_code() - set(NAMESAKES.get(thing, "").split())

    def arguments(member):
        if not isinstance(member, dict):
            return member
        return {name: a for name, a in member.items() if name in known or "default" not in a}

    return {
        name: arguments(member)
        for name, member in members.items()
        if name in known or name in ("()", "(order)", "caught as", "value")
    }
