"""An exam's results, as exam.json holds them and --json prints them."""

import math
import shlex
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, takewhile
from statistics import fmean, stdev

from arena.analysis.intervals import quantile
from arena.engine.model.definition import Json
from arena.exam.grader import COACH
from arena.exam.grades import Grade
from arena.exam.positions import Position, Recipe
from arena.exam.sitting import Sitting
from arena.review.kinds import KINDS
from arena.tournament.plan import Entrant
from arena.tournament.results.summary import usage_totals

RESULTS_FORMAT = 1
WORST_KEPT = 5
MISTAKES_A_DEFAULT = {"bot": 1, "llm": 3}  # a model may correct a move twice


def results_of(sitting: Sitting, recipe: Recipe, is_standard: bool) -> Json:
    """Return the results. With one player, its own fields are at the top level too.

    An unfinished exam is scored up to the first position that any player lacks, so that nobody
    gains by what they left out, and all the figures are of the same positions.
    """
    names = [player.name for player in sitting.players]
    positions = list(
        takewhile(
            lambda position: all((name, position.number) in sitting.grades for name in names),
            sitting.positions,
        )
    )
    grades = {name: [sitting.grades[name, each.number] for each in positions] for name in names}
    players = [_player(sitting, player, grades[player.name]) for player in sitting.players]
    players.sort(key=lambda player: player["loss"] or 0)
    reason, is_whole = sitting.runner.set_aside.reason, len(positions) == len(sitting.positions)
    return {
        "results_format": RESULTS_FORMAT,
        "status": "ended" if is_whole else "set_aside" if reason else "stopped",
        "reason": reason,
        "set": {"standard": is_standard} | recipe.model_dump(),
        "positions": len(positions),
        "positions_planned": len(sitting.positions),
        **(players[0] if len(players) == 1 else {}),
        "players": players,
        "reference": [
            {"bot": bot, "revision": revision} | _mean("loss", reference_losses(bot, positions))
            for bot, revision in recipe.reference_bots.items()
        ],
        "comparisons": [
            _comparison(grades[ahead["name"]], grades[behind["name"]])
            for ahead, behind in combinations(players if positions else [], 2)
        ],
    }


def reference_losses(bot: str, positions: Sequence[Position]) -> list[float]:
    """Return what a reference bot loses in each position."""
    return [
        round(each.values[each.answers[COACH]] - each.values[each.answers[bot]], 4)
        for each in positions
    ]


def _player(sitting: Sitting, player: Entrant, grades: list[Grade]) -> Json:
    usages = sitting.runner.folder.usage_by_entrant()[player.name]  # all that was spent
    calls = [
        grade.actions
        if player.kind == "bot"
        else sitting.outcome(player.name, grade.position).of(player.name).tally.calls
        for grade in grades
    ]
    by_kind = {
        kind: round(math.fsum(losses) / len(grades), 4)
        for kind in KINDS
        if (losses := [grade.loss for grade in grades if grade.kind == kind and grade.loss])
    }
    worst = sorted(grades, key=lambda grade: -grade.loss)[:WORST_KEPT]
    return {
        "name": player.name,
        "label": sitting.runner.plan.labels[player.name],
        "player": player.player,
        "positions": len(grades),
        "calls": sum(calls),
        **_mean("loss", [grade.loss for grade in grades]),
        "by_kind": dict(sorted(by_kind.items(), key=lambda item: -item[1])),
        "timed_out": sum(grade.timed_out for grade in grades),
        "only_defaults": bool(grades)
        and all(_is_all_defaults(sitting, player, grade) for grade in grades),
        "worst": [_worst(sitting, grade) for grade in worst if grade.loss > 0],
    } | usage_totals(player, usages)


def _is_all_defaults(sitting: Sitting, player: Entrant, grade: Grade) -> bool:
    """Return whether every move of an answer was played for the player, after a fault."""
    faults = Counter(sitting.outcome(player.name, grade.position).of(player.name).tally.faults)
    mistakes = faults.pop("malformed", 0) + faults.pop("illegal", 0)
    if player.kind == "remote":  # only the clock plays for it, and a roll is not counted as late
        return grade.timed_out and faults.total() >= grade.actions - 1
    return faults.total() + mistakes // MISTAKES_A_DEFAULT[player.kind] >= grade.actions


def _worst(sitting: Sitting, grade: Grade) -> Json:
    position = sitting.positions[grade.position - 1]
    record = str(sitting.record_path(grade.player, grade.position))
    return (
        {"position": grade.position, "round": position.public["round"], "seat": position.seat}
        | grade.model_dump(include={"kind", "loss", "played", "better", "sentence"})
        | {"record": record, "open": f"arena replay {shlex.quote(record)} --at 0"}
    )


def _comparison(ahead: list[Grade], behind: list[Grade]) -> Json:
    """Compare two players position by position, which takes out how hard each position is."""
    gaps = [second.loss - first.loss for first, second in zip(ahead, behind, strict=True)]
    found = _mean("gap", gaps)
    return {
        "ahead": ahead[0].player,
        "behind": behind[0].player,
        **found,
        "clear": found["gap_interval"][0] > 0,
        "better_in": sum(gap > 0 for gap in gaps),
        "worse_in": sum(gap < 0 for gap in gaps),
    }


def _mean(name: str, values: Sequence[float]) -> Json:
    """Return the mean of differences in the chance of winning, with Student's 95% interval."""
    if not values:
        return {name: None, f"{name}_interval": None}
    mean, count = fmean(values), len(values)
    margin = quantile(count - 1) * stdev(values) / math.sqrt(count) if count > 1 else math.inf
    interval = [round(max(-1.0, mean - margin), 4), round(min(1.0, mean + margin), 4)]
    return {name: round(mean, 4), f"{name}_interval": interval}
