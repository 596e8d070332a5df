"""Words a reviewed decision for the terminal."""

from arena.engine.model.definition import Json
from arena.engine.text import clean_text, plural


def decision_lines(decision: Json, replay: str) -> list[str]:
    """Word what a decision cost and what was better, above the command that opens it."""
    low, high = (100 * end for end in decision["loss_interval"])
    cost = f"{plural(round(100 * decision['loss']), 'point')} ({low:z.0f} to {high:.0f})"
    grade = decision["grade"] or "possible mistake"
    return [
        f"  {grade.capitalize()} in round {decision['round']}, {cost}",
        f"    {clean_text(decision['sentence'])}",
        f"    {replay}",
    ]
