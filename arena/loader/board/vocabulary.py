"""The words that people and other programs use for our columns and our kinds of tile."""

import re
from collections.abc import Collection
from typing import Final

from arena.loader.cells import squeezed

COLUMNS: Final = (
    *("loop", "index", "id", "name", "kind", "group"),
    *("price", "building_cost", "rents", "amount", "x", "y", "angle"),
)
DEED_KINDS: Final = ("street", "railroad", "utility")
_OURS: Final = {column.replace("_", ""): column for column in COLUMNS}

_TILE: Final = ("tile", "space", "square", "field", "cell", "property")
# Squeezed, with the likeliest first. A heading that could mean two things is listed under both.
OTHER_HEADINGS: Final = {
    "name": (*(f"{word}name" for word in _TILE), "title", "label", *_TILE),
    "kind": ("type", *(f"{word}type" for word in _TILE), "class", "category", *_TILE),
    "index": (
        *("position", "pos", "boardposition", "boardindex", "order", "location"),
        *(f"{word}{end}" for word in _TILE[:4] for end in ("number", "no", "index", "")),
    ),
    "group": (
        *("colorgroup", "colourgroup", "colorset", "colourset", "propertygroup", "groupname"),
        *("groupid", "set", "monopoly", "color", "colour"),
    ),
    "price": ("cost", "purchaseprice", "purchasecost", "buyprice", "propertyprice", "propertycost"),
    "building_cost": (
        *("housecost", "houseprice", "housescost", "costperhouse", "priceperhouse", "pricehouse"),
        *("buildcost", "buildprice", "pricebuild", "buildingprice", "upgradecost"),
        "improvementcost",
    ),
    "amount": ("tax", "taxamount", "fee"),
}

_KINDS: Final = {
    "go": "start",
    "street": "property estate realestate site lot avenue city",
    "railroad": "railroads railway rail station stations trainstation train transport airport",
    "utility": "utilities company",
    "tax": "taxes incometax luxurytax supertax",
    "jail": "prison injail justvisiting visitingjail jailjustvisiting justvisitingjail",
    "go_to_jail": "gotoprison tojail",
    "free_parking": "parking",
    "community_chest": "chest community comchest",
}
_OTHER_KINDS: Final = {word: kind for kind, words in _KINDS.items() for word in words.split()}
# Kinds that only say that the tile is no deed, so that its name has to say what it is.
VAGUE_KINDS: Final = (
    "corner",
    "special",
    "idle",
    "card",
    "cards",
    "action",
    "event",
    "other",
    "gov",
)

_COUNTS: Final = {"one": "1", "two": "2", "three": "3", "four": "4"}
_BARE_RENT: Final = re.compile(r"(base|basic|site)?rent(base|site|s|levels|list)?|site")
_BUILT_RENT: Final = re.compile(
    r"(?=.*(?:rent|house))(?:rent|with|houses?|build|level|tier|h)*(\d\d?)(?:houses?|rent|h)*"
)
_TOP_RENT: Final = re.compile(r"(?:rent|with|a|1)*(hotel|skyscraper)(?:rent)?")
HOTEL_LEVEL: Final = 100  # above any number of houses


def our_column(heading: str) -> str:
    """Return the column that a heading names in our own word, or ""."""
    return _OURS.get(re.sub(r"[\s_-]", "", _without_remark(heading).lower()), "")


def heading_key(heading: str) -> str:
    """Return a heading as OTHER_HEADINGS lists it."""
    return squeezed(_without_remark(heading))


def _without_remark(heading: str) -> str:
    """Drop a part in brackets, as in "Price ($)"."""
    start, end = heading.find("("), heading.rfind(")")
    return heading[:start] + heading[end + 1 :] if 0 <= start < end else heading


def column_meant(heading: str) -> str:
    """Return the column that a heading most likely stands for, in any words, or ""."""
    key = heading_key(heading)
    return our_column(heading) or next((c for c, keys in OTHER_HEADINGS.items() if key in keys), "")


def rent_level(heading: str) -> int | None:
    """Return the building level whose rent a heading such as "Rent (2 houses)" gives, or None."""
    key = re.sub("|".join(_COUNTS), lambda word: _COUNTS[word[0]], squeezed(heading[:60]))
    if built := _BUILT_RENT.fullmatch(key):
        return int(built[1])
    if top := _TOP_RENT.fullmatch(key):
        return HOTEL_LEVEL + (top[1] != "hotel")
    return 0 if _BARE_RENT.fullmatch(key) else None


def kind_meant(word: str, kinds: Collection[str]) -> str:
    """Return the one of these kinds that a word such as "GoToJail" or "Station" means, or ""."""
    by_key = {squeezed(kind): kind for kind in kinds}
    key = squeezed(word)
    return by_key.get(key) or by_key.get(squeezed(_OTHER_KINDS.get(key, "")), "")
