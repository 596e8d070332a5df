"""Works out the axes and lines of the report's charts. A point's x and y run from 0 to 1."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil, floor

from arena.analysis.intervals import clamp
from arena.engine.model.definition import Json
from arena.tournament.outcomes import DealId

LINES_DRAWN = 8
POINTS_PER_LINE = 120
LABEL_GAP = 0.07  # of the chart's height

Shares = Mapping[str, Mapping[DealId, float]]


def share_ticks(highest: float) -> list[float]:
    step = 0.1 if highest <= 0.5 else 0.2
    return [index * step for index in range(max(1, ceil(highest / step - 1e-9)) + 1)]


def elo_ticks(values: Sequence[float]) -> list[int]:
    """Return two or more round ratings or strengths that span these."""
    low, high = min(values, default=1500), max(values, default=1500)
    step = next((s for s in (25, 50, 100, 200, 500, 1000) if (high - low) / s <= 4), 2000)
    first = floor(low / step)
    return [index * step for index in range(first, max(first + 1, ceil(high / step)) + 1)]


def share_chart(names: list[str], shares: Shares) -> Json | None:
    """Chart the first entrants' win shares as the deals came in."""
    running = {
        name: [clamp(total / n) for n, total in enumerate(accumulate(shares[name].values()), 1)]
        for name in names[:LINES_DRAWN]
    }
    deals = max(map(len, running.values()), default=0)
    if deals < 3:
        return None
    lines = {}
    for name, line in running.items():
        drawn = [*range(0, len(line) - 1, ceil(deals / POINTS_PER_LINE)), len(line) - 1]
        lines[name] = [(index / (deals - 1), line[index]) for index in drawn if line]
    ticks = share_ticks(max(share for line in running.values() for share in line))
    ends = {"first": "deal 1", "last": f"deal {deals:,}", "marks_starts": False}
    return _chart(lines, {tick: f"{tick:.0%}" for tick in ticks}) | ends


def history_chart(names: list[str], history: list[Json]) -> Json | None:
    """Chart the first entrants' strengths after each run of a leaderboard."""
    if len(history) < 2:
        return None
    lines: dict[str, list[tuple[float, float]]] = {name: [] for name in names[:LINES_DRAWN]}
    for index, run in enumerate(history):
        for entrant in run["entrants"]:
            if entrant["name"] in lines:
                lines[entrant["name"]].append((index / (len(history) - 1), entrant["strength"]))
    ticks = elo_ticks([strength for line in lines.values() for _, strength in line])
    ends = {"first": f"run {history[0]['run']}", "last": f"run {history[-1]['run']}"}
    return _chart(lines, {tick: str(tick) for tick in ticks}) | ends | {"marks_starts": True}


def _chart(values: Mapping[str, list[tuple[float, float]]], ticks: Mapping[float, str]) -> Json:
    low, high = min(ticks), max(ticks)
    lines: list[Json] = []
    for colour, (name, line) in enumerate(values.items()):
        if points := [(x, (high - value) / (high - low)) for x, value in line]:
            lines.append({"name": name, "colour": colour, "points": points, "label": points[-1][1]})
    _spread_labels(sorted(lines, key=lambda line: line["label"]))
    levels = [{"y": (high - tick) / (high - low), "text": text} for tick, text in ticks.items()]
    return {"levels": levels, "lines": lines}


def _spread_labels(lines: list[Json]) -> None:
    """Push labels apart, downwards and then back up from the foot of the chart."""
    limit = 0.0
    for line in lines:
        line["label"] = max(line["label"], limit)
        limit = line["label"] + LABEL_GAP
    limit = 1.0
    for line in reversed(lines):
        line["label"] = min(line["label"], limit)
        limit = line["label"] - LABEL_GAP
