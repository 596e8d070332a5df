"""The bots that ship with the arena: a ladder from weakest to strongest, then two pests.

The first line of each bot's class docstring is its blurb in the lobby. Its `revision` goes up
whenever a release changes how it plays. The classes in `__all__` are public.
"""

from bots.reference.banker import Banker
from bots.reference.champion import Champion
from bots.reference.hoarder import Hoarder
from bots.reference.landlord import Landlord
from bots.reference.pests import Lowballer, Staller
from bots.reference.planner import Planner
from bots.reference.random_bot import RandomBot

__all__ = ["Banker", "Champion", "Hoarder", "Landlord", "Planner", "RandomBot"]

REFERENCE: dict[str, type[RandomBot | Hoarder | Landlord]] = {
    "random": RandomBot,
    "hoarder": Hoarder,
    "landlord": Landlord,
    "banker": Banker,
    "planner": Planner,
    "champion": Champion,
    "lowballer": Lowballer,
    "staller": Staller,
}

# These load numpy and search, so in a room they never decide on the event loop.
SLOW = (Planner, Champion)
