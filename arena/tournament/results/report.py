"""Renders report.html: one file with its charts inside, which runs and fetches nothing."""

from collections.abc import Iterable
from itertools import accumulate
from math import ceil, floor

from jinja2 import Environment, PackageLoader, StrictUndefined

from arena.analysis.intervals import clamp
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.players.prices import cost_text
from arena.tournament.outcomes import Outcome, shares_by_deal, whole_deals
from arena.tournament.results import wording

LINES_DRAWN = 8
POINTS_PER_LINE = 120
GRID_ENTRANTS = 16
LABEL_GAP = 0.07  # of the chart's height


def report_html(results: Json, outcomes: Iterable[Outcome]) -> str:
    environment = Environment(
        loader=PackageLoader("arena.tournament.results"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "dollars": cost_text,
        "counted": plural,
        "faults": wording.faults,
        "model_notes": wording.model_notes,
        "revision": wording.revision_text,
    }
    entrants = results["entrants"]
    return environment.get_template("report.html").render(
        results=results,
        headline=wording.headline(results),
        close_calls=wording.close_calls(results),
        mixed_revisions=[line for e in entrants for line in wording.mixed_revisions(e["name"], e)],
        share_ticks=_share_ticks(max(e["win_share_interval"][1] for e in entrants)),
        rating_ticks=_rating_ticks([x for e in entrants for x in e["rating_interval"]]),
        race=_share_history([entrant["name"] for entrant in entrants[:LINES_DRAWN]], outcomes),
        grid=[entrant["name"] for entrant in entrants[:GRID_ENTRANTS]],
    )


def _share_ticks(highest: float) -> list[float]:
    step = 0.1 if highest <= 0.5 else 0.2
    return [index * step for index in range(max(1, ceil(highest / step - 1e-9)) + 1)]


def _rating_ticks(ratings: list[float]) -> list[int]:
    low, high = min(ratings), max(ratings)
    step = next((s for s in (25, 50, 100, 200, 500, 1000) if (high - low) / s <= 4), 2000)
    return list(range(floor(low / step) * step, ceil(high / step) * step + 1, step))


def _share_history(names: list[str], outcomes: Iterable[Outcome]) -> Json | None:
    """Chart each win share as the deals came in, on sides that run from 0 to 1."""
    shares = shares_by_deal(whole_deals(outcomes))
    running = {
        name: [clamp(total / n) for n, total in enumerate(accumulate(shares[name].values()), 1)]
        for name in names
    }
    deals = max(map(len, running.values()))
    if deals < 3:
        return None
    ticks = _share_ticks(max(share for line in running.values() for share in line))
    lines: list[Json] = []
    for colour, (name, line) in enumerate(running.items()):
        if line:
            drawn = [*range(0, len(line) - 1, ceil(deals / POINTS_PER_LINE)), len(line) - 1]
            points = [(i / (deals - 1), 1 - line[i] / ticks[-1]) for i in drawn]
            lines.append({"name": name, "colour": colour, "points": points, "label": points[-1][1]})
    _spread_labels(sorted(lines, key=lambda line: line["label"]))
    return {"deals": deals, "ticks": ticks, "lines": lines}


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
