"""What `arena bot` does with a key: one seat, or a tournament entrant's games one by one."""

from collections.abc import AsyncIterator

import anyio

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.players.protocol import SeatContext, SeatPlayer
from arena.players.spending_cap import SpendingCap
from arena.transcripts.lines import TranscriptWriter
from bots.remote.client import Connection, HttpTools, connected
from bots.remote.reporting import Report, play_reporting
from bots.runtime.seat_client import retry_transient

ASK_AGAIN_SECONDS = 0.25


async def play_by_key(
    player: SeatPlayer,
    url: str,
    key: str,
    *,
    name: str | None,
    seed: int,
    spending_cap: SpendingCap | None,
    report: Report,
    transcript: TranscriptWriter | None = None,
) -> None:
    """Play the seat of an agent key, or every game of a tournament entrant's key."""

    async def play(tools: HttpTools) -> None:
        context = SeatContext(tools, seed, spending_cap=spending_cap, transcript=transcript)
        report(_outcome(await play_reporting(player, context, report)))

    async with connected(url, report) as connection:
        invited = HttpTools(connection, key, name)
        answer = await retry_transient(invited.join_game)
        if "state" in answer:
            report(f"Joined as {answer['state'].get('you', {}).get('name', 'an agent')}.")
            await play(invited)
            return
        report("Joined the tournament.")
        async for tools in _games(connection, invited):
            try:
                await play(tools)
            except ActionError as refusal:
                if refusal.code != "invalid_key":
                    raise
                report("That game has closed.")
        report("The tournament has no more games for this entrant.")


async def _games(connection: Connection, entrant: HttpTools) -> AsyncIterator[HttpTools]:
    """Yield the tools of each game that the tournament gives an entrant."""
    last = None
    while (answer := await retry_transient(entrant.join_game)).get("status") != "done":
        # The server holds this call until there is a game. But a bankrupt seat's key stays the
        # current one until its game ends, and no tool waits for that, so it must be polled.
        if answer.get("agent_key", last) == last:
            await anyio.sleep(ASK_AGAIN_SECONDS)
        else:
            last = answer["agent_key"]
            yield HttpTools(connection, last)


def _outcome(state: Json) -> str:
    if "exam" in state:
        return str(state["exam"]["note"])
    standings = state.get("standings", [])
    for row in standings:
        if row["id"] == state["you"]["id"]:
            place = f"place {row['rank']} of {len(standings)}"
            return f"The game has ended: {place}, with a net worth of ${row['net_worth']:,.2f}."
    if state["status"] == "game_ended":
        return "The host closed the room before the game began."
    return f"Bankrupt in round {state['round']}."
