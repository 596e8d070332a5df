"""The bots that ship with the arena: a ladder from weakest to strongest, then two pests.

The first line of each bot's class docstring is its blurb in the lobby.
"""

from arena.play.bot import Bot
from bots.reference.banker import Banker
from bots.reference.hoarder import Hoarder
from bots.reference.landlord import Landlord
from bots.reference.pests import Lowballer, Staller
from bots.reference.planner import Planner
from bots.reference.random_bot import RandomBot

REFERENCE: dict[str, type[Bot]] = {
    "random": RandomBot,
    "hoarder": Hoarder,
    "landlord": Landlord,
    "banker": Banker,
    "planner": Planner,
    "lowballer": Lowballer,
    "staller": Staller,
}
