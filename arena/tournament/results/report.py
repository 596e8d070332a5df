"""Renders report.html: one file with its charts inside, which runs and fetches nothing."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.players.prices import cost_text
from arena.tournament.outcomes import Outcome, shares_by_deal, whole_deals
from arena.tournament.results import charts, wording

GRID_ENTRANTS = 16
WIDEST_BAND = 300  # points on either side of a strength that the axis makes room for


def report_html(results: Json, shares: charts.Shares, review: Json | None) -> str:
    context = report_context(results, (), shares) | {"review": review}
    return _compiled().get_template("report.html").render(context)


def report_environment() -> Environment:
    """Return a new environment with the report's templates and filters."""
    environment = Environment(
        loader=PackageLoader("arena.tournament.results"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["won"] = wording.won
    environment.filters |= {
        "percent": wording.percent,
        "dollars": cost_text,
        "counted": plural,
        "faults": wording.faults,
        "model_notes": wording.model_notes,
        "revision": wording.revision_text,
        "strength_interval": wording.strength_interval,
    }
    return environment


_compiled = cache(report_environment)  # which keeps its templates from one rewrite to the next


def report_context(
    results: Json, outcomes: Iterable[Outcome], shares: charts.Shares | None = None
) -> Json:
    """Return what report.html needs. `shares` is `shares_by_deal`, if that is already known.

    A site replaces `entrant_links` and `game_links`, by name and by id, and `review`.
    """
    ranked = [entrant for entrant in results["entrants"] if entrant["games"]]
    names = [entrant["name"] for entrant in ranked]
    race = None
    if results["format"] != "leaderboard":  # whose shares were won against different rivals
        race = charts.share_chart(names, shares or shares_by_deal(whole_deals(outcomes)))
    unclear = defaultdict(list)
    for verdict in results["verdicts"]:
        if not verdict["clear"]:
            unclear[verdict["ahead"]].append(verdict)
    return {
        "results": results,
        "ranked": ranked,
        "labels": {entrant["name"]: entrant["label"] for entrant in results["entrants"]},
        "entrant_links": {},
        "game_links": {},
        "review": None,
        "headline": wording.headline(results),
        "luck_note": wording.luck_note(results),
        "scale": " ".join(wording.scale_notes(results)),
        "close_calls": wording.close_calls(results),
        "unclear": unclear,
        "power": wording.power(results),
        "mixed_revisions": [
            line for e in ranked for line in wording.mixed_revisions(e["label"], e)
        ],
        "share_ticks": charts.share_ticks(
            max((e["win_share_interval"][1] for e in ranked), default=1)
        ),
        "rating_ticks": charts.elo_ticks([end for e in ranked for end in e["rating_interval"]]),
        "strength_ticks": charts.elo_ticks([end for e in ranked for end in _near_interval(e)]),
        "race": race,
        "history": charts.history_chart(names, results["history"]),
        "grid": names[:GRID_ENTRANTS],
    }


def _near_interval(entrant: Json) -> list[float]:
    """Return a strength's interval, cut so that one of a few games does not squash the chart."""
    middle = entrant["strength"]
    ends = entrant["strength_interval"] or ()
    return [min(max(end, middle - WIDEST_BAND), middle + WIDEST_BAND) for end in ends]
