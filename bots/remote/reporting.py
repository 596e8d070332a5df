"""Tells whoever runs a seat from a terminal what it gets wrong and what it uses."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from arena.engine.model.definition import Json
from arena.players.prices import cost_text
from arena.players.protocol import SeatContext, SeatPlayer
from arena.players.usage import SeatUsage
from bots.runtime.seat_client import retry_transient

Report = Callable[[str], None]


async def play_reporting(player: SeatPlayer, context: SeatContext, report: Report) -> Json:
    """Tells each fault as it happens and the accounts at the end. Returns the last state."""
    tally = context.tally
    told = sum(tally.faults.values())

    def tell_fault() -> None:
        nonlocal told
        if sum(tally.faults.values()) > told:
            told += 1
            report(f"Fault {told}: {tally.last_error}")

    try:
        await player.play(replace(context, tally_changed=tell_fault))
    finally:
        for line in _accounts(tally):
            report(line)
    return await retry_transient(partial(context.tools.get_game_state, "standard"))


def _accounts(tally: SeatUsage) -> list[str]:
    def counts(by_kind: dict[str, int]) -> str:
        return ", ".join(f"{n:,} {kind.replace('_', ' ')}" for kind, n in by_kind.items() if n)

    lines = [f"Faults: {counts(tally.faults)}."] if tally.faults else []
    if tally.calls:
        unmetered = f", {tally.unmetered_calls} with no usage figures" * bool(tally.unmetered_calls)
        tokens = counts(tally.tokens) or "unknown"
        cost = cost_text(tally.cost_usd)
        lines.append(f"Model calls: {tally.calls}{unmetered}. Tokens: {tokens}. Cost: {cost}.")
    return lines
