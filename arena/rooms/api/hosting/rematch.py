"""Playing again: a rematch's seats, and how an agent's key follows to its new one."""

from collections.abc import Awaitable, Callable

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest
from arena.engine.errors import ActionError, not_allowed
from arena.engine.model.definition import Json
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.room import Room
from arena.rooms.state.metadata import RoomMetadata
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction

FindRoom = Callable[[str], Awaitable[Room]]


def rematch_id(room: Room, caller: Caller) -> str:
    """Return the id for the room's rematch, or raise ActionError if the caller may not open one.

    Every press on every server works out the same id, so that only one room is made.
    """
    metadata = room.state.metadata
    metadata.check_host(caller)
    metadata.check_own_room("Start another tournament to play again.")
    if metadata.status != "ended":
        raise ActionError(
            "not_ended", "A rematch follows a game that has ended. End this one first."
        )
    return _next_id(room.id, metadata)


def _next_id(room_id: str, metadata: RoomMetadata) -> str:
    return digest(f"{room_id} {metadata.code} {metadata.rematches_deleted}")[:32]


def rematch_seats(room: Room, caller: Caller) -> list[Seat]:
    """Return the same seats for another game, with the first moved to the end."""
    roster = room.context.roster
    seats = [seat for seat in room.state.metadata.seats if not seat.unplayed]
    offered = {one.name: one for one in roster.offered(caller.username)} if roster else {}
    for seat in seats:
        if seat.bot and seat.bot not in offered:
            raise not_allowed(f"This server does not offer you {seat.bot} now. Create a new room.")
    return [
        Seat(
            seat.kind,
            seat.name,
            place.id,
            uid=seat.uid,
            joined=not _needs_key(seat),  # held like an invite, for the host to give one
            account=seat.account,
            hashes=list(seat.hashes) if seat.kind == "person" else [],
            bot=seat.bot,
            revision=offered[seat.bot].revision if seat.bot else None,
            takes_old_key=seat.kind == "agent" and not _needs_key(seat),
        )
        for place, seat in zip(seats, [*seats[1:], seats[0]], strict=True)
    ]


def _needs_key(seat: Seat) -> bool:
    """Whether an agent's key was revoked, or followed to a rematch that has been deleted."""
    return seat.kind == "agent" and not seat.hashes and not seat.takes_old_key


async def announce(room: Room, rematch: Room) -> None:
    """Tell the room's players and watchers of its rematch."""

    def work(transaction: RoomTransaction) -> None:
        if transaction.metadata.rematch != rematch.id:
            transaction.edit().rematch = rematch.id

    await room.change(work)


async def withdraw(rematch: Room, find_room: FindRoom) -> None:
    """Stop announcing a room, if it is a rematch, so that the host can open another."""
    earlier = rematch.state.metadata.rematch_of
    if earlier is None:
        return

    def work(transaction: RoomTransaction) -> None:
        if _next_id(earlier, transaction.metadata) == rematch.id:
            metadata = transaction.edit()
            metadata.rematch = None
            metadata.rematches_deleted += 1

    try:
        await (await find_room(earlier)).change(work)
    except ActionError as error:
        if error.code != "not_found":  # or that room has been deleted already
            raise


def agent_tools(room: Room, uid: str, key_hash: str, find_room: FindRoom) -> SeatTools:
    """Return the tools for an agent's key."""
    if room.state.metadata.rematch:
        return _RematchTools(room, uid, key_hash, find_room)
    return SeatTools(room, uid, key_hash=key_hash)


class _RematchTools(SeatTools):
    """The tools of a seat whose game has a rematch, to which `join_game` moves its key."""

    def __init__(self, room: Room, uid: str, key_hash: str, find_room: FindRoom) -> None:
        super().__init__(room, uid, key_hash=key_hash)
        self._moving = key_hash
        self._find_room = find_room

    async def join_game(self, player_name: str | None = None) -> Json:
        def arrive(transaction: RoomTransaction) -> None:
            if transaction.metadata.by_key(self._moving):
                return
            seat = transaction.edit().by_uid(self._uid)
            if seat is None or not seat.takes_old_key:
                raise not_allowed(
                    "The rematch has no seat for this key: the host removed the seat, or gave it "
                    "a new key. Ask the host for an invite."
                )
            seat.hashes, seat.takes_old_key = [self._moving], False

        def depart(transaction: RoomTransaction) -> None:
            if seat := transaction.edit().by_key(self._moving):
                seat.hashes = []

        rematch = await self._find_room(self.room.state.metadata.rematch or "")
        await rematch.change(arrive)  # first, so that a failure never loses the key
        await self.room.change(depart)
        tools = agent_tools(rematch, self._uid, self._moving, self._find_room)
        return await tools.join_game(player_name)
