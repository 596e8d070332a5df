"""What a game costs a model, in calls and reply bytes a turn: python -m benchmarks.agent_cost"""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Final

from arena.accounts.tokens import new_agent_key
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import build_rules
from arena.loader.loading import load_game
from arena.play.bot import seat_seed
from arena.players.protocol import SeatContext
from arena.rooms.api.seat_tools import SeatTools
from arena.rooms.registry import Rooms
from arena.tools.calls import call_tool
from arena.tools.catalog import INSTRUCTIONS, TOOLS
from benchmarks.banker_agent import BankerAgent
from benchmarks.plain_agent import play
from bots.loading import make_player

GAMES: Final = 20
ROUNDS: Final = 40
OPTIONS: Final = {"round_limit": ROUNDS}
SEATS: Final = ("p1", "p2", "p3", "p4")
STYLES: Final = {
    "wait, then act": {},
    "`wait: true`": {"wait": True},
    "`wait: true` and standing orders": {"wait": True, "orders": True},
}


@dataclass
class AgentCost:
    """An agent's calls and reply bytes, joining and reading the rules included.

    It also serves as a meter of calls that sets no limits.
    """

    calls: int = 0
    bytes: int = 0
    turns: int = 0
    largest: int = 0
    wins: int = 0
    woken_for: Counter[str] = field(default_factory=Counter)
    by_field: Counter[str] = field(default_factory=Counter)

    def seat_called(self, identity: str) -> None:
        self.calls += 1

    def wrong_key(self) -> None:
        raise AssertionError("the benchmark's own key was refused")


@cache
def _mortgage() -> Definition:
    return load_game("mortgage")


async def play_one(
    cost: AgentCost, seed: int, style: dict[str, bool], rival: str | None, judges: bool
) -> None:
    """Play one game and add it to `cost`.

    The agent takes every seat, or with `rival` one seat, which moves on with the seed.
    """
    game = _mortgage()
    keys = {seat: new_agent_key() for seat in ([SEATS[seed % 4]] if rival else SEATS)}

    async def agent(key: str) -> None:
        async def text_of(tool: str, **arguments: object) -> str:
            text = (await call_tool(rooms, game, cost, tool, {"agent_key": key, **arguments})).text
            cost.bytes += len(text.encode())
            return text

        async def call(tool: str, **arguments: object) -> Json:
            text = await text_of(tool, **arguments)
            reply: Json = json.loads(text)
            cost.largest = max(cost.largest, len(text.encode()))
            for name, value in reply.get("state", {}).items():
                cost.by_field[name] += len(name) + 4 + len(json.dumps(value, separators=(",", ":")))
            state = reply.get("state", {})
            cost.woken_for[
                reply.get("error") or state.get("woken_for") or state.get("status", tool)
            ] += 1
            await asyncio.sleep(0)  # as over a network, the other seats may call meanwhile
            return reply

        cost.by_field["get_rules"] += len((await text_of("get_rules")).encode())
        if judges:
            await BankerAgent(build_rules(game, OPTIONS), **style).play(call)
        else:
            await play(call, **style)

    async with Rooms() as rooms, asyncio.TaskGroup() as players:
        names = ["Claude", "GPT", "Gemini", "Llama"]
        room = rooms.open_table(game, names, seed, OPTIONS, keys=keys)
        for seat in SEATS:
            if seat in keys:
                players.create_task(agent(keys[seat]))
            elif rival:
                context = SeatContext(SeatTools.local(room, seat), seat_seed(str(seed), seat))
                players.create_task(make_player(rival).play(context))
    cost.turns += sum(move.type == "end_turn" and move.seat in keys for move in room.moves)
    cost.wins += any(line["rank"] == 1 and line["id"] in keys for line in room.game.standings())


def measure(
    style: dict[str, bool],
    rival: str | None = None,
    games: int = GAMES,
    judges: bool = False,
    first_seed: int = 0,
) -> AgentCost:
    """Return what games cost an agent that plays in one of the STYLES."""
    cost = AgentCost()
    for seed in range(first_seed, first_seed + games):
        asyncio.run(play_one(cost, seed, style, rival, judges))
    return cost


def main() -> None:
    print("| Rivals | Loop | Calls a turn | Bytes a turn | Largest state | Most of the bytes |")
    print("|---|---|---|---|---|---|")
    for rival in (None, "banker"):
        for name, style in STYLES.items():
            cost = measure(style, rival)
            parts = [
                f"{part} {size / cost.bytes:.0%}" for part, size in cost.by_field.most_common(4)
            ]
            print(
                f"| {f'three `{rival}`s' if rival else 'three like itself'} | {name} "
                f"| {cost.calls / cost.turns:.2f} | {cost.bytes / cost.turns:,.0f} "
                f"| {cost.largest:,} | {', '.join(parts)} |"
            )
    print(f"\nTools and instructions: {len(json.dumps(TOOLS)) + len(INSTRUCTIONS):,} bytes")


if __name__ == "__main__":
    main()
