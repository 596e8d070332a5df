"""Renders a site's own pages, on the report's templates: standings, entrants and lists of games."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader

from arena.engine.model.definition import Json
from arena.export.players import player_without_folders
from arena.publish.gauntlet_results import GauntletResults
from arena.publish.privacy import public_results
from arena.tournament.outcomes import SeatResult
from arena.tournament.results import charts
from arena.tournament.results.exports import results_of
from arena.tournament.results.report import report_context, report_environment
from arena.tournament.storage.folder import TournamentFolder

GAMES_PER_PAGE = 100
INDEX = "index.html"
ALL_GAMES = "all-games"  # not "games", which some hosts would take for the folder of that name

Page = tuple[str, str]  # its path in the site, and its text


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A game as a site's lists show it."""

    id: str
    rounds: int
    seats: list[SeatResult]  # in finishing order
    is_withheld: bool
    has_replay: bool
    mistakes: list[Json]  # its review's graded decisions, the costliest first

    def mistakes_of(self, player: str | None) -> dict[str, list[Json]]:
        """Return one player's blunders and mistakes, or with None everyone's, by grade."""
        own = [each for each in self.mistakes if player in (None, each["player"])]
        graded = {g: [each for each in own if each["grade"] == g] for g in ("blunder", "mistake")}
        return {grade: found for grade, found in graded.items() if found}


class _GamesPage(NamedTuple):
    number: int
    files: list[str]  # of all the list's pages
    games: Sequence[ListedGame]
    heading: str


@cache
def site_environment() -> Environment:
    """Return the site's templates, with the report's and the server's behind them."""
    environment = report_environment()
    assert environment.loader is not None
    loaders = [PackageLoader("arena.publish"), environment.loader, PackageLoader("spectator")]
    environment.loader = ChoiceLoader(loaders)
    return environment


def entrant_page(name: str) -> str:
    """Return the path of an entrant's page, without ".html". It hangs on the name alone."""
    words = "-".join(re.findall("[a-z0-9]+", name.lower())) or "entrant"
    return f"entrants/{words}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


class SitePages:
    """The pages of one folder."""

    def __init__(self, folder: TournamentFolder, games: list[ListedGame], review: Json | None):
        self._folder, self._games, self._review = folder, games, review

    def of_tournament(self) -> Iterator[Page]:
        results = public_results(results_of(self._folder), self._folder.plan)
        report = report_context(results, self._folder.outcomes.values())
        names = list(report["labels"])
        top = report | self._context("", "Standings", names)
        yield INDEX, _render("site_index.html", top)
        yield from _paged(ALL_GAMES, self._games, "site_games.html", top)
        games_of = defaultdict(list)
        for game in self._games:
            for seat in game.seats:
                games_of[seat.name].append(game)
        inner = report | self._context("../", "Standings", names)
        for entrant in results["entrants"]:
            name = entrant["name"]
            own = inner | _about(entrant, results) | {"review": _review_of(name, self._review)}
            yield from _paged(entrant_page(name), games_of[name], "site_entrant.html", own)

    def of_gauntlet(self, gauntlet: GauntletResults) -> Iterator[Page]:
        plan = self._folder.plan
        player = plan.entrants[0]
        context = self._context("", "Ladder", []) | {"labels": plan.labels}
        own = {
            "gauntlet": gauntlet,
            "player": player_without_folders(player),
            "player_name": player.name,
            "rivals": {each.player: player_without_folders(each) for each in plan.entrants},
            "luck_adjusted": plan.adjusts_for_luck,
            "share_ticks": charts.share_ticks(1),
            "review": _review_of(player.name, self._review),
        }
        yield INDEX, _render("site_gauntlet.html", context | own)
        yield from _paged(ALL_GAMES, self._games, "site_games.html", context)

    def _context(self, root: str, home: str, entrants: list[str]) -> Json:
        """Return what every page needs, with links from a page that is `root` below the top."""
        replays = (game.id for game in self._games if game.has_replay)
        return {
            "root": root,
            "sections": {home: INDEX, "Games": f"{ALL_GAMES}.html"},
            "site_name": self._folder.plan.name,
            "game_name": self._folder.header.game_name,
            "games": self._games,
            "review": self._review,
            "entrant_links": {name: f"{root}{entrant_page(name)}.html" for name in entrants},
            "game_links": {id: f"{root}replay.html?game={id}" for id in replays},
        }


def stylesheet() -> str:
    return _render("site.css", {})


def _render(template: str, context: Json) -> str:
    return site_environment().get_template(template).render(context)


def _paged(stem: str, games: list[ListedGame], template: str, context: Json) -> Iterator[Page]:
    """Yield the pages of a list. The oldest games come first, so that a game keeps its page."""
    starts = range(0, max(len(games), 1), GAMES_PER_PAGE)
    files = [f"{stem}.html", *(f"{stem}.{number}.html" for number in range(2, len(starts) + 1))]
    for number, (file, start) in enumerate(zip(files, starts, strict=True), 1):
        shown = games[start : start + GAMES_PER_PAGE]
        heading = f"Games {start + 1:,} to {start + len(shown):,}" if files[1:] else "Every game"
        page = _GamesPage(number, files, shown, heading)
        yield file, _render(template, context | {"page": page})


def _about(entrant: Json, results: Json) -> Json:
    """Return how an entrant stands against each rival, and how it stood after each run."""
    name, verdicts = entrant["name"], {}
    for pair in results["verdicts"]:
        for side, other in (("ahead", "behind"), ("behind", "ahead")):
            if pair[side] == name:
                verdicts[pair[other]] = side if pair["clear"] else "close"
    met = results["head_to_head"].get(name, {})
    rivals = [
        {"name": rival, "met": met.get(rival), "verdict": verdicts.get(rival, "")}
        for rival in (each["name"] for each in results["entrants"] if each["games"])
        if entrant["games"] and rival != name
    ]
    runs = [
        row | {"run": run["run"], "field": len(run["entrants"])}
        for run in results["history"]
        for row in run["entrants"]
        if row["name"] == name and row["games"]
    ]
    ticks = charts.elo_ticks([end for run in runs for end in run["strength_interval"]])
    return {"entrant": entrant, "rivals": rivals, "runs": runs, "run_ticks": ticks}


def _review_of(name: str, review: Json | None) -> Json | None:
    """Return a folder's review with only that entrant in it, or None if it has no part in it."""
    for player in review["players"] if review else ():
        if review and player["player"] == name:
            return review | {"players": [player], "games": player["games"]}
    return None
