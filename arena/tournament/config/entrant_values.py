"""Checks a plan's entrants and names them, whether a file, flags or a request gave them."""

from pydantic import ValidationError

from arena.engine.errors import quoted
from arena.engine.text import clean_text
from arena.files.value_tables import PlainTable
from arena.players.extra_body import digest
from arena.players.names import NAME_LENGTH
from arena.players.prices import Price
from arena.players.spec import PlayerSpec, explain_mistake
from arena.tournament.config.plan_values import PLAN_KEYS
from arena.tournament.plan import REMOTE, Entrant

MAX_ENTRANTS = 500
ENTRANT_KEYS = ("name", "retired", *PlayerSpec.model_fields)


def read_entrants(table: PlainTable) -> list[tuple[Entrant, PlainTable]]:
    """Return each valid entrant, with a name of its own, and the table that it came from."""
    given = table.values.get("entrants", [])
    if not isinstance(given, list) or not 2 <= len(given) <= MAX_ENTRANTS:
        # A mistyped [[entrants]] is reported as an unknown key, which says more.
        if table.values.keys() <= PLAN_KEYS:
            table.report(
                ("entrants",),
                f"A tournament needs 2 to {MAX_ENTRANTS} entrants.",
                'Give each an [[entrants]] table with player = "...", or use --entrants a,b.',
            )
        return []
    written = [
        table.inner(each if isinstance(each, dict) else {"player": each}, "entrants", index)
        for index, each in enumerate(given)
    ]
    taken: set[str] = set()
    chosen = [_chosen_name(each, taken) for each in written]
    entrants = []
    for each, name in zip(written, chosen, strict=True):
        if spec := _read_spec(each):
            name = name or _unused_name(spec.short_name, taken)
            hidden = digest(spec.extra_body) if spec.extra_body else None
            own = {"name": name, "extra_body_digest": hidden, "retired": each.flag("retired")}
            entrants.append((Entrant.model_validate(dict(spec) | own), each))
    return entrants


def _unused_name(wanted: str, taken: set[str]) -> str:
    """Return the wanted name, numbered if it is taken, and add it to `taken`."""
    name, number = wanted[:NAME_LENGTH], 1
    while name.casefold() in taken:
        number += 1
        name = f"{wanted[: NAME_LENGTH - 4]} {number}"
    taken.add(name.casefold())
    return name


def _chosen_name(entrant: PlainTable, taken: set[str]) -> str:
    name = clean_text(entrant.text("name"))
    if len(name) > NAME_LENGTH:
        entrant.report(("name",), f"A name has {NAME_LENGTH} characters at most.", "Shorten it.")
    elif name.casefold() in taken:
        entrant.report(("name",), f"Two entrants are named {quoted(name)}.", "Rename one.")
    elif name:
        taken.add(name.casefold())
    return name


def _read_spec(entrant: PlainTable) -> PlayerSpec | None:
    before = len(entrant.mistakes)
    for key in entrant.values.keys() & PLAN_KEYS - {"name"}:
        entrant.report((key,), f"{key} is not an entrant's.", "Move it above the first table.")
    entrant.allow([*ENTRANT_KEYS, *(entrant.values.keys() & PLAN_KEYS)])
    entrant.table("price").allow(Price.model_fields)
    if len(entrant.mistakes) > before:
        return None
    values = {key: value for key, value in entrant.values.items() if key not in ("name", "retired")}
    if entrant.text("player").lower() == REMOTE:
        values["player"] = REMOTE
    try:
        return PlayerSpec.model_validate(values)
    except ValidationError as error:
        entrant.report(error.errors()[0]["loc"], explain_mistake(error), "")
        return None
