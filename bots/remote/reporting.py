"""Tells whoever runs a seat from a terminal what it gets wrong and what it uses."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from arena.engine.model.definition import Json
from arena.players.prices import cost_text, sources_text
from arena.players.protocol import SeatContext, SeatPlayer
from arena.players.usage import SeatUsage
from bots.runtime.seat_client import retry_transient

Report = Callable[[str], None]


async def play_reporting(player: SeatPlayer, context: SeatContext, report: Report) -> Json:
    """Play a seat and return its last state. Report each fault at once, and usage at the end."""
    usage = context.usage
    reported = sum(usage.faults.values())

    def report_fault() -> None:
        nonlocal reported
        if sum(usage.faults.values()) > reported:
            reported += 1
            report(f"Fault {reported}: {usage.last_error}")

    try:
        await player.play(replace(context, usage_changed=report_fault))
    finally:
        for line in _usage_lines(usage):
            report(line)
    return await retry_transient(partial(context.tools.get_game_state, "standard"))


def report_check(usage: SeatUsage, report: Report) -> None:
    """Say what trying a model's settings used, if it took a call."""
    for line in _usage_lines(usage):
        report(f"The settings work. {line}")


def _usage_lines(usage: SeatUsage) -> list[str]:
    def counts(by_kind: dict[str, int]) -> str:
        return ", ".join(f"{n:,} {kind.replace('_', ' ')}" for kind, n in by_kind.items() if n)

    lines = [f"Faults: {counts(usage.faults)}."] if usage.faults else []
    if usage.calls:
        unmetered = f", {usage.unmetered_calls} with no usage figures" * bool(usage.unmetered_calls)
        tokens = counts(usage.tokens) or "unknown"
        cost = cost_text(usage.cost_usd)
        if usage.cost_usd is not None and usage.price_sources:
            cost += f", {sources_text(usage.price_sources)}"
        lines.append(f"Model calls: {usage.calls}{unmetered}. Tokens: {tokens}. Cost: {cost}.")
    return lines
