"""The demo's room: seats the players as MCP clients, and reports how they did."""

from functools import partial

import anyio

from arena.accounts.caller import Caller
from arena.accounts.tokens import new_token
from arena.cli.output.terminal import say
from arena.cli.reviewer import review_game
from arena.cli.serving import open_in_browser, open_roster
from arena.engine.errors import ActionError, ArenaError
from arena.engine.model.definition import Definition, Json
from arena.engine.model.money import cents, usd
from arena.engine.setup import MAX_PLAYERS, MIN_PLAYERS
from arena.play.bot import seat_seed
from arena.play.options import unattended_options
from arena.players.errors import SetAsideError, first_error
from arena.players.protocol import SeatPlayer
from arena.players.spec import PlayerSpec
from arena.players.spending_cap import SpendingCap
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import watching
from arena.rooms.room import Room
from arena.rooms.state.options import split_options
from bots.loading import check_player, make_player
from bots.remote.client import play_over_http
from bots.remote.reporting import report_check
from spectator.server import Server, serving
from spectator.settings import Settings


class DemoTable:
    """One game among players that join a private server as MCP clients."""

    def __init__(
        self,
        definition: Definition,
        players: list[PlayerSpec],
        options: Json,
        seed: str | None,
        spending_cap: SpendingCap | None,
    ) -> None:
        if not MIN_PLAYERS <= len(players) <= MAX_PLAYERS:
            allowed = f"{MIN_PLAYERS} to {MAX_PLAYERS}"
            raise ArenaError(f"--bots names {allowed} players, with commas; not {len(players)}.")
        self._definition = definition
        self._players = players
        self._spending_cap = spending_cap
        self._seed = seed or new_token()
        # Only strict order makes a seed give the same game, whichever client is quicker.
        self._options = unattended_options(definition, options, strict=seed is not None)
        split_options(definition, self._options)  # a mistake shows before anything starts
        self._seat_players = [make_player(spec) for spec in players]

    async def run(self, settings: Settings, any_port: bool, no_browser: bool, once: bool) -> bool:
        """Serve and play the game, and return whether it came to its end."""
        for spec in self._players:
            if spec.is_llm:
                report_check(await check_player(spec, self._spending_cap), say)
        async with serving(settings, await open_roster(settings), any_port, review_game) as server:
            me = await server.local_host()
            room = await server.rooms.create(
                me, self._definition, "Demo", True, options=self._options, seed=self._seed
            )
            link = await server.host_link(f"/rooms/{room.id}")
            say(f"Watch: {server.url}/rooms/{room.id}", f"Host:  {link} (works once)")
            say(f"MCP:   {server.mcp_url}")
            open_in_browser(link, no_browser)
            try:
                standings = await server.until_stopped(partial(self._play, server, room, me))
            except* SetAsideError as errors:  # several seats may reach the spending cap at once
                raise ArenaError(f"{first_error(errors)} The demo stops here.") from None
            if standings is None:
                return False
            say(*standings)
            if not once:
                say("", "The page and the replay stay up until Ctrl-C.")
                await server.stopped()
            return True

    async def _play(self, server: Server, room: Room, me: Caller) -> list[str]:
        async with anyio.create_task_group() as clients:
            for spec, player in zip(self._players, self._seat_players, strict=True):
                invite = await host.invite(room, me)
                clients.start_soon(self._play_seat, spec, player, server.url, invite)
                # One at a time, so that the seats and their names do not depend on a race.
                seat = await _wait_for_seat(room, me, invite["id"])
                say(f"{seat['name']} has joined over MCP.")
            if watching.describe(room, me)["status"] == "waiting":
                await host.start(room, me)
            await room.ended()
        return _standings(watching.describe(room, me)["state"])

    async def _play_seat(
        self, spec: PlayerSpec, player: SeatPlayer, url: str, invite: Json
    ) -> None:
        name, seed = _name_of(spec), seat_seed(self._seed, invite["seat"])
        try:
            await play_over_http(
                player,
                url,
                invite["agent_key"],
                name=name,
                seed=seed,
                spending_cap=self._spending_cap,
                report=lambda line: say(f"{name} ({invite['seat']}): {line}"),
            )
        except ActionError as error:
            if error.code != "invalid_key":
                raise
            say(f"The host has revoked the key of {invite['seat']}.")


async def _wait_for_seat(room: Room, me: Caller, invite_id: str) -> Json:
    while True:
        seats: list[Json] = watching.describe(room, me)["seats"]
        for seat in seats:
            if seat.get("invite") == invite_id:
                return seat
        await room.next_change()


def _name_of(spec: PlayerSpec) -> str:
    """Name a seat after its bot, class or model, short enough to take a number after it."""
    name = spec.short_name[:36]
    return name if spec.is_llm else name[0].upper() + name[1:]


def _standings(state: Json) -> list[str]:
    bankrupt = {player["id"] for player in state["players"] if player.get("bankrupt")}
    width = max(len(row["name"]) for row in state["standings"])
    lines = ["", f"Final standings after round {state['round']}"]
    for row in state["standings"]:
        worth = "bankrupt" if row["id"] in bankrupt else usd(cents(row["net_worth"]))
        lines.append(f"{row['rank']:>2}. {row['name']:<{width}}  {worth:>12}")
    return lines
