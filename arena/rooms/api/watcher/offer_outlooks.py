"""What accepting the open offers in a room's game would do, for the pages."""

from arena.engine.model.definition import Json
from arena.play.presentation.offers import if_accepted
from arena.rooms.api.watcher.positions import position_at
from arena.rooms.room import Room


async def offer_outlooks(room: Room, version: int | None = None) -> Json:
    """Return what accepting each open offer would do, by its id, worded for people."""
    table = (await position_at(room, version)).table
    offers = {offer.id: if_accepted(table, offer, for_people=True) for offer in table.state.offers}
    return {"offers": offers, "version": table.state.version}
