"""Prints an estimate in the terminal."""

from collections.abc import Callable

from arena.cli.output.terminal import say
from arena.engine.model.definition import Json
from arena.engine.text import clean_text
from arena.players.prices import cost_text


def print_estimate(found: Json) -> None:
    lines = ["An estimate, with its range. No model was called.", ""]
    lines += [
        f"{found['unit'] + 's':<9} {_with_range(found, 'games', '{:,}'.format)}",
        f"{'calls':<9} {_with_range(found, 'calls', _about)}",
        f"{'tokens':<9} {_with_range(found, 'tokens', _about)}"
        + f", of which {_about(found['input_tokens'])} input" * bool(found["tokens"]),
        f"{'cost_usd':<9} {_with_range(found, 'cost_usd', cost_text)}",
    ]
    if len(found["entrants"]) > 1:
        lines += [
            f"  {clean_text(model['name'])}: {_with_range(model, 'cost_usd', cost_text)}"
            for model in found["entrants"]
        ]
    if found["budget_usd"] is not None and found["cost_usd"] is not None:
        lines += ["", _budget_line(found)]
    say(*lines, "", "It assumes:", *(f"- {each}" for each in found["assumptions"]))


def _budget_line(found: Json) -> str:
    left = max(0, found["budget_usd"] - found["spent_usd"])
    if left >= found["cost_usd_range"][1]:
        verdict = "which covers the whole range"
    elif left >= found["cost_usd"]:
        verdict = "which covers the estimate, but not the top of its range"
    else:
        verdict = "so play is likely to stop before the end"
    return f"The budget has {cost_text(left)} left, {verdict}."


def _with_range(figures: Json, name: str, write: Callable[..., str]) -> str:
    low, high = figures[f"{name}_range"] or (None, None)
    return write(figures[name]) + (f" ({write(low)} to {write(high)})" if low != high else "")


def _about(count: int) -> str:
    """Write a count to three figures, since the rest would be noise."""
    return f"{round(count, 3 - len(str(count))):,}"
