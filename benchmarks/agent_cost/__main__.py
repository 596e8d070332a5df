"""What a game costs a model, in calls and reply bytes a turn: python -m benchmarks.agent_cost"""

import argparse
import asyncio
import json
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Final

from arena.accounts.tokens import new_agent_key
from arena.analysis.intervals import wilson
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import build_rules
from arena.loader.loading import load_game
from arena.play.bot import seat_seed
from arena.play.presentation.rulebook import rules_text
from arena.players.protocol import SeatContext
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.registry import Rooms
from arena.tools.calls import call_tool
from arena.tools.catalog import INSTRUCTIONS, TOOLS
from arena.tools.invites import entrant_invite, invite_text
from benchmarks.agent_cost.banker_agent import BankerAgent
from benchmarks.plain_agent import play
from bots.llm import prompt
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
# Each with the part of the games that it plays: the last is there only for its cost.
BANKER_STYLES: Final = {
    "`then` and standing orders": ({"lists": True, "orders": True}, 1),
    "`then` alone": ({"lists": True}, 1),
    "Neither": ({}, 10),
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
        agents, rivals = [], []
        for seat in SEATS:
            if seat in keys:
                agents.append(players.create_task(agent(keys[seat])))
            elif rival:
                context = SeatContext(SeatTools.local(room, seat), seat_seed(str(seed), seat))
                rivals.append(players.create_task(make_player(rival).play(context)))
        await asyncio.wait(agents)
        for task in rivals:  # once the agent is bankrupt, the rest of the game changes no figure
            task.cancel()
    cost.turns += sum(move.type == "end_turn" and move.seat in keys for move in room.moves)
    cost.wins += any(line["rank"] == 1 and line["id"] in keys for line in room.game.standings())


def measure(
    style: dict[str, bool],
    rival: str | None = None,
    games: int = GAMES,
    judges: bool = False,
    first_seed: int = 0,
) -> AgentCost:
    """Return what games cost the plain agent, or with `judges` the banker-like one."""
    cost = AgentCost()
    for seed in range(first_seed, first_seed + games):
        asyncio.run(play_one(cost, seed, style, rival, judges))
    return cost


def fixed_text() -> dict[str, int]:
    """Return the bytes of each text that a model is given once, whatever the game's length."""
    invitee = new_agent_key(), "http://127.0.0.1:8000/api/mcp", "Room"
    prefix = prompt.system_prompt([rules_text(_mortgage())], None) + json.dumps(
        prompt.KEYLESS_TOOLS
    )
    return {
        "Tools and instructions": len(json.dumps(TOOLS)) + len(INSTRUCTIONS),
        "A seat's invite": len(invite_text(*invitee)),
        "An entrant's invite": len(entrant_invite(*invitee)),
        "An LLM seat's prefix: tools, prompt and rules": len(prefix),
    }


def _figures(cost: AgentCost) -> str:
    parts = [f"{part} {size / cost.bytes:.0%}" for part, size in cost.by_field.most_common(4)]
    return (
        f"{cost.calls / cost.turns:.2f} | {cost.bytes / cost.turns:,.0f} | {cost.largest:,} "
        f"| {', '.join(parts)} |"
    )


def _head(*columns: str) -> None:
    columns += ("Calls a turn", "Bytes a turn", "Largest state", "Most of the bytes")
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for the banker-like agent")
    games = parser.parse_args().games
    _head("Uses", "Games", "Wins (95%)")
    for name, (style, one_in) in BANKER_STYLES.items():
        played = max(1, games // one_in)
        cost = measure(style, "banker", played, judges=True)
        low, high = wilson(cost.wins, played)
        wins = f"{cost.wins / played:.1%} ({low:.1%} to {high:.1%})"
        print(f"| {name} | {played:,} | {wins} | {_figures(cost)}", flush=True)
    print()
    _head("Rivals", "Loop")
    for rival in (None, "banker"):
        for name, style in STYLES.items():
            rivals = f"three `{rival}`s" if rival else "three like itself"
            print(f"| {rivals} | {name} | {_figures(measure(style, rival))}", flush=True)
    print("\n| Text | Bytes |\n|---|---|")
    for name, size in fixed_text().items():
        print(f"| {name} | {size:,} |")


if __name__ == "__main__":
    main()
