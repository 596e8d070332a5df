"""Rewrites a board's rows in our words: their kinds, groups, amounts and ids."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import count
from typing import Final

from arena.engine.errors import quoted
from arena.loader.board.columns import Columns
from arena.loader.board.rows import Row
from arena.loader.board.vocabulary import DEED_KINDS, VAGUE_KINDS, kind_meant
from arena.loader.cells import is_blank, is_zero, keyword, slug

_INNER_GAP: Final = re.compile("(?<=.)_(?=.)")  # not at an end: the grades A and A- are two sets


def settle_kinds(rows: list[Row], kinds: Collection[str], columns: Columns) -> dict[str, str]:
    """Give each row of an unknown kind the kind that it means. Return what was taken for what."""
    taken = {}
    for row in rows:
        written, by_name = row.text("kind"), kind_meant(row.text("name"), kinds)
        if row.kind in kinds:
            # Some programs have one kind for both the jail and the tile that sends players there.
            is_sender = columns.is_foreign and (row.kind, by_name) == ("jail", "go_to_jail")
            meant = by_name if is_sender else ""
        elif row.kind in VAGUE_KINDS:
            meant = by_name
        elif (meant := kind_meant(written, kinds)) == "street":  # a "property" may be any deed
            meant = kind_meant(row.text("group"), DEED_KINDS) or meant
        if meant:
            where = "" if meant == kind_meant(written, kinds) else f" at {quoted(row.text('name'))}"
            taken[quoted(written) + where] = row.kind = meant
    return taken


def settle_amounts(rows: list[Row]) -> None:
    """Take a tax or a salary that has no amount from its price or its rent, as others keep it."""
    for row in rows:
        given = {c: row.text(c) for c in ("price", "rents") if not is_zero(row.text(c) or "0")}
        if row.text("amount") or not (row.kind == "tax" or (row.kind == "go" and "price" in given)):
            continue
        if len(set(given.values())) > 1:
            cause = f"Its price is {given['price']} and its rent is {given['rents']}."
            row.place.report(f"{cause} Either could be the amount.", "Empty one of them.")
            row.has_bad_cell = True
        elif given:
            row.cells |= {"amount": next(iter(given.values())), "price": "", "rents": ""}


def settle_groups(rows: list[Row], columns: Columns) -> None:
    """Give the deeds of each set one group, however its name is spaced."""
    if "group" in columns.taken:
        for row in rows:
            is_set = not is_zero(row.text("price") or "0") and not is_blank(row.text("group"))
            words = re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", row.text("group"))  # LightBlue
            row.cells["group"] = words if is_set else ""
    if "group" in columns.taken or (columns.is_foreign and "group" not in columns.places):
        _group_by_kind(rows, columns.is_foreign)
    spellings: dict[str, str] = {}
    for row in rows:
        group = row.text("group")
        if row.kind == "street" and is_blank(group):
            row.cells["group"] = ""
        elif row.kind == "street" and (letters := _INNER_GAP.sub("", keyword(group))).isalpha():
            row.cells["group"] = spellings.setdefault(letters, group)


def _group_by_kind(rows: list[Row], is_foreign: bool) -> None:
    """Put the railroads together, and the utilities, unless they have sets of their own."""
    taken = {"", *(keyword(row.text("group")) for row in rows if row.kind == "street")}
    for kind in ("railroad", "utility"):
        deeds = [row for row in rows if row.kind == kind]
        groups = [keyword(row.text("group")) for row in deeds]
        sizes = Counter(groups)
        if len(sizes) < 2 or min(sizes.values()) < 2 or not taken.isdisjoint(sizes):
            groups, sizes = [kind] * len(deeds), Counter({kind: len(deeds)})
        pairs = list(zip(deeds, groups, strict=True))
        # Too few rents for a group are right for deeds alone, unless another program adds the rest.
        has_rents = is_foreign or all(row.rent_count() >= sizes[group] for row, group in pairs)
        for row, group in pairs:
            row.cells["group"] = group if has_rents else ""


def settle_ids(rows: list[Row], amended: Collection[str]) -> None:
    """Number the tiles that would share an id, and name after its kind one whose name gives none.

    An id that game.toml amends is left alone, since the amendment may change it.
    """
    uses = Counter(row.id for row in rows)
    numbers: dict[str, count[int]] = defaultdict(lambda: count(1))
    for row in rows:
        is_shared = uses[row.id] > 1 and row.id not in amended
        if row.text("name") and not row.text("id") and (is_shared or not row.id):
            stem = row.id[:58] or slug(row.kind.replace("_", " "))[:58] or "tile"
            row.cells["id"] = next(id for n in numbers[stem] if (id := f"{stem}-{n}") not in uses)
