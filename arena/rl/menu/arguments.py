"""The numbers of the actions that fill in a move: amounts, seats, corporations, tiles and items."""

from collections.abc import Iterator

from arena.engine.finance.loans.book import TERMS
from arena.engine.model.money import MAX_CENTS
from arena.engine.registry.rules import Rules
from arena.engine.setup import MAX_PLAYERS

CORPORATION_SLOTS = 6
OPTION_SLOTS = 16

NAMES: list[str] = []  # of the actions that have the same number in every game


def _number(name: str) -> int:
    NAMES.append(name)
    return len(NAMES) - 1


WAIT = _number("wait")
NO_CASH = _number("no_cash")
JUST_ENOUGH = _number("just_enough")
PRICES = [(_number(f"price:{n}%"), n) for n in (50, 75, 100, 150, 200, 300, 500)]
PARTS = [(_number(f"part:{n}%"), n) for n in (10, 25, 50, 75, 100)]
ALL = PARTS[-1][0]
LOAN_TERMS = [(_number(f"term:{turns}"), turns) for turns in TERMS]
SEATS = [_number(f"seat:{n}") for n in range(MAX_PLAYERS)]
CORPORATIONS = [_number(f"corporation:{n}") for n in range(CORPORATION_SLOTS)]
OPTIONS = [_number(f"option:{n}") for n in range(OPTION_SLOTS)]
FIRST_TILE = len(NAMES)


def argument_names(rules: Rules) -> list[str]:
    """Return the name of each of these actions in one game, by number."""
    tiles = [f"tile:{tile.id}" for tile in rules.board.tiles]
    return [*NAMES, *tiles, *[f"item:{item}" for item in rules.items]]


def item_actions(rules: Rules) -> dict[str, int]:
    """Return the action that names each item."""
    return {item: n for n, item in enumerate(rules.items, FIRST_TILE + len(rules.board.tiles))}


def parts_of(whole: int) -> Iterator[tuple[int, int]]:
    """Yield each `part` action with that part of some cents or shares, if it comes to any."""
    whole = min(whole, MAX_CENTS)
    for action, percent in PARTS:
        if (part := whole * percent // 100) > 0:
            yield action, part
