"""Every trick by its name, and the bot that plays one on a given base against given rivals."""

from collections.abc import Mapping
from functools import cache

from arena import ArenaError, Bot
from benchmarks.matches import reference_bot
from benchmarks.tricks.plays.auctions import Auctions
from benchmarks.tricks.plays.bargains import ChampionsSearch, Haggle, LastRound, Search
from benchmarks.tricks.plays.doomed_shell import DoomedShell
from benchmarks.tricks.plays.shells import BuyBack, Shell
from benchmarks.tricks.plays.stakes import Dilute, PolicySwitch, Strip
from benchmarks.tricks.plays.streets import LastStreet, Poverty, SecondCredit
from benchmarks.tricks.trick import Trick


class Combined(ChampionsSearch, Strip, Auctions):
    """Searches and haggles, plays the auctions, and strips its corporations."""


TRICKS: dict[str, type[Trick]] = {
    "shell": Shell,
    "buy_back": BuyBack,
    "last_street": LastStreet,
    "second_credit": SecondCredit,
    "dilute": Dilute,
    "strip": Strip,
    "policy_switch": PolicySwitch,
    "poverty": Poverty,
    "doomed_shell": DoomedShell,
    "auctions": Auctions,
    "last_round": LastRound,
    "haggle": Haggle,
    "search": Search,
    "champions_search": ChampionsSearch,
    "combined": Combined,
}


def trick_named(name: str) -> type[Trick]:
    if name not in TRICKS:
        raise ArenaError(f"There is no trick called {name}. Choose from {', '.join(TRICKS)}.")
    return TRICKS[name]


def trick_bot(
    name: str, base: type[Bot], rivals: type[Bot] | Mapping[str, type[Bot]]
) -> type[Trick]:
    """Return the bot that plays a trick on top of `base`. `rivals` is one kind, or one a seat."""
    fields = {"label": name, "base_kind": base, "rival_kinds": rivals}
    return type(name, (trick_named(name),), fields)


@cache
def find(name: str) -> type[Bot]:
    """Return a reference bot by its name, or the bot that "TRICK/BASE/RIVAL" names."""
    if "/" not in name:
        return reference_bot(name)
    trick, base, rival = name.split("/")
    return trick_bot(trick, reference_bot(base), reference_bot(rival))
