"""Prints a review: who lost what, then each player's worst decisions and how to open them."""

import shlex
from collections.abc import Callable, Mapping
from pathlib import Path

from rich.table import Table

from arena.cli.output.decisions import decision_lines
from arena.cli.output.terminal import PlainConsole, say
from arena.engine.model.definition import Json
from arena.engine.text import clean_text, plural
from arena.review.summary import WORST, costliest_kinds, worst_first

_LEGEND = (
    "A point is 1% of a win, and a range is a 95% interval.",
    "Loss is what decisions cost beside the coach's. Luck is what dice and cards gave or took.",
    "Both add up over a game, so they can be more than a player's chance at its start.",
)
_OPENING = "`arena replay` opens a position in the browser, and serves it until Ctrl-C."


def print_game(review: Json, record: Path, kept: Path) -> None:
    say(f"Review of {clean_text(review['name'])}, {plural(review['rounds'], 'round')}")
    players = sorted(review["players"], key=lambda player: player["rank"])
    _print_table(review, players)
    for player in players:
        if not player["decisions"]:  # such as one that was out before the record begins
            continue
        graded = worst_first(d for d in review["decisions"] if d["seat"] == player["seat"])
        title = f"{clean_text(player['player'])} ({player['seat']})"
        _print_player(title, player, graded[:WORST], lambda _: shlex.quote(str(record)))
        if len(graded) > WORST:
            say(f"  The replay marks these and {len(graded) - WORST} more.")
        unclear = [d for d in review["decisions"] if d["seat"] == player["seat"] and not d["grade"]]
        if (points := round(100 * sum(decision["loss"] for decision in unclear))) > 0:
            others = plural(len(unclear), "decision")
            say(f"  {plural(points, 'point')} went in {others} too small or uncertain to grade.")
    say("", _OPENING, f"Kept in {kept}")


def print_folder(summary: Json, folder: Path, labels: Mapping[str, str], is_reported: bool) -> None:
    def game_of(decision: Json) -> str:
        return shlex.join([str(folder), "--game", decision["game"]])

    say(f"Review of {plural(summary['games'], 'game')} in {folder}")
    players = [p | {"player": labels.get(p["player"], p["player"])} for p in summary["players"]]
    _print_table(summary, players, "Figures are means a game.")
    for player in players:
        title = f"{clean_text(player['player'])}, {plural(player['games'], 'game')}"
        _print_player(title, player, player["worst"], game_of)
    say("", _OPENING)
    if is_reported:
        say(f"Report: {folder / 'report.html'}")


def _print_table(review: Json, players: list[Json], *notes: str) -> None:
    say(
        f"Each decision is set beside that of the coach ({review['coach']}).",
        f"A bot ({review['rollout_bot']}) plays every seat on from both, many times.",
        "",
    )
    table = Table("Player", box=None, pad_edge=False)
    for heading in ("Place", "Loss", "Luck", "Decisions", "Mistakes", "Blunders"):
        table.add_column(heading, justify="right")
    for player in players:
        counts = [_count(player[key]) for key in ("decisions", "mistakes", "blunders")]
        points = f"{round(100 * player['loss'])}", f"{round(100 * player['luck']):+}"
        table.add_row(clean_text(player["player"]), _count(player["rank"]), *points, *counts)
    PlainConsole().print(table)
    say("", *_LEGEND, *notes)


def _print_player(
    title: str, player: Json, worst: list[Json], game_of: Callable[[Json], str]
) -> None:
    kinds = [f"{kind} {100 * loss:.0f}" for kind, loss in costliest_kinds(player)]
    habits = [f"{habit} {_count(count)}" for habit, count in player["habits"].items()]
    say("", title, f"  Points lost: {', '.join(kinds) or 'none'}", f"  Habits: {', '.join(habits)}")
    for decision in worst:
        replay = f"arena replay {game_of(decision)} --at {decision['version']}"
        say(*decision_lines(decision, replay))
    if not worst:
        say("  No clear mistake.")


def _count(mean: float) -> str:
    return f"{round(mean, 1):g}"
