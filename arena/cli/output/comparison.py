"""Prints a comparison's results in the terminal."""

from arena.cli.output.standings import side_lines
from arena.cli.output.terminal import say
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.tournament.results.wording import mixed_revisions, percent, revisions_line, won

_MEANINGS = {
    "better": "NEW is better than OLD.",
    "not_better": "NEW is not better than OLD by {margin}.",
    "no_worse": "NEW has not lost {margin} to OLD.",
    "worse": "NEW is worse than OLD.",
    "undecided": "The deals ran out before the test could tell.",
    "unfinished": "Play stopped before the test could tell.",
    "broken": "Faults spoiled the games.",
}


def print_comparison(results: Json) -> None:
    sides = {"NEW": results["new"], "OLD": results["old"]}
    lines = _figure_lines(results, sides) if results["games"] else []
    if results["against"]:
        sides["The rival"] = results["against"]
    lines += filter(None, [revisions_line(sides.values())])
    for name, side in sides.items():
        lines += [*mixed_revisions(name, side), *side_lines(name, side)]
    margin = f"{100 * results['test']['margin']:g}"
    margin += " point" if margin == "1" else " points"
    meaning = _MEANINGS[results["verdict"]].format(margin=margin)
    say(*lines, *[""] * bool(lines), f"Verdict: {results['verdict']}. {meaning}")


def points(gap: float) -> str:
    """Word a gap between win shares in points, with its sign."""
    return f"{100 * gap:+z.1f}"


def _figure_lines(results: Json, sides: dict[str, Json]) -> list[str]:
    rival = results["against"]
    how = f"Each against three of {rival['player']}, on the same dice" if rival else "Head to head"
    adjusted = ", adjusted for luck" * results["luck_adjusted"]
    width = max(len(side["player"]) for side in sides.values())
    low, high = map(points, results["gap_interval"])
    alike = (
        f"They played alike in {results['deals_alike']:,} of {plural(results['deals'], 'deal')}."
    )
    return [
        f"{how}: {plural(results['games'], 'game')}{adjusted}",
        *(
            f"  {name}  {side['player']:<{width}}  win share {percent(side['win_share']):>6}; "
            f"games won: {won(side['wins'], side['games'])}"
            for name, side in sides.items()
        ),
        f"NEW less OLD: {points(results['gap'])} points ({low} to {high})",
        *[alike] * bool(results["deals_alike"]),
    ]
