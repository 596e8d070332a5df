"""Writes the files that a host reads and shares: results.json, games.csv and report.html."""

import csv
import io
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from arena.engine.model.definition import Json
from arena.files.bounded import UnreadableFile, read_json
from arena.files.durable import replace_file, replace_json
from arena.files.spreadsheets import spreadsheet_text
from arena.review.files import folder_review
from arena.tournament.outcomes import Outcome
from arena.tournament.results.report import report_html
from arena.tournament.results.standings import Standings
from arena.tournament.results.summary import standings_of, summarize
from arena.tournament.storage.folder import HISTORY_FILE, TournamentFolder, folder_lock

GAME_COLUMNS = ("game", "stage", "deal", "rotation", "seed", "rounds", "ending", "winner", "record")
SEAT_COLUMNS = ("name", "rank", "net_worth", "luck", "faults", "tokens", "cost_usd")


def export(folder: TournamentFolder, reason: str = "", running: bool = False) -> Json:
    """Write the three files for the games finished so far, and return the results."""
    status = "running" if running else _status(folder, reason)
    standings = standings_of(folder)
    results = _results(folder, status, reason, standings)
    if results["history"]:
        replace_json(folder.path / HISTORY_FILE, results["history"])
    replace_json(folder.path / "results.json", results)
    report = report_html(results, standings.shares, folder_review(folder.path))
    replace_file(folder.path / "report.html", report.encode())
    withheld = {game["id"] for game in results["game_list"] if game["withheld"]}
    # A league's file has always had its seeds, and is for its host alone until the end.
    hidden = withheld if folder.plan.is_leaderboard else set()
    replace_file(folder.path / "games.csv", games_csv(standings.games, standings.luck, hidden))
    return results


def results_of(folder: TournamentFolder) -> Json:
    """Return what results.json would hold if no run were under way. This writes nothing."""
    return _results(folder, _status(folder, ""), "", standings_of(folder))


def refresh(path: Path) -> None:
    """Write a folder's files again, as after a review. A run that holds it does so itself."""
    with suppress(Timeout), folder_lock(path):
        reason = ""
        with suppress(UnreadableFile):
            reason = read_json(path / "results.json", lambda results: str(results["reason"]))
        export(TournamentFolder.read(path), reason)


def _status(folder: TournamentFolder, reason: str) -> str:
    return "ended" if folder.is_complete else "set_aside" if reason else "stopped"


def _results(folder: TournamentFolder, status: str, reason: str, standings: Standings) -> Json:
    games = [_listed(game) | {"withheld": folder.is_withheld(game)} for game in standings.games]
    return summarize(folder, status, reason, standings) | {"game_list": games}


def _listed(game: Outcome) -> Json:
    """Describe a game with its players in finishing order."""
    placed = sorted(game.finishes, key=lambda seat: seat.rank)
    players = [{"name": seat.name, "seat": seat.seat, "rank": seat.rank} for seat in placed]
    return {"id": game.match.id, "rounds": game.rounds, "ending": game.ending, "players": players}


def games_csv(
    games: Sequence[Outcome], fitted: Mapping[str, list[float]], withheld: Container[str] = ()
) -> bytes:
    """Return games.csv: one row a game, safe to open in a spreadsheet."""
    seats = max((len(game.finishes) for game in games), default=0)
    header = [*GAME_COLUMNS, *(f"p{n}_{c}" for n in range(1, seats + 1) for c in SEAT_COLUMNS)]
    # These come after all the seats' other columns, which keep their places.
    revisions = [f"p{n}_revision" for n in range(1, seats + 1)]
    out = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons cannot find a formula inside a name.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    out.write(",".join(header + revisions) + "\r\n")
    for game in games:
        cells = _cells(game, fitted.get(game.match.id), game.match.id in withheld)
        cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells]
        cells += [None] * (len(header) - len(cells))
        cells += [finish.revision for finish in game.finishes]
        writer.writerow(cells + [None] * (seats - len(game.finishes)))
    text = out.getvalue()
    # Without the mark, Excel garbles names beyond ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cells(game: Outcome, fitted: list[float] | None, is_withheld: bool) -> list[object]:
    match = game.match
    seed, record = (None, None) if is_withheld else (game.seed, game.record)
    cells: list[object] = [match.id, match.stage, match.deal, match.rotation, seed]
    cells += [game.rounds, game.ending, " & ".join(game.winners), record]
    for place, finish in enumerate(game.finishes):
        luck = round(fitted[place], 6) if fitted and finish.luck_terms else finish.luck
        usage = finish.tally
        cost = None if usage.cost_usd is None else round(usage.cost_usd, 6)
        cells += [finish.name, finish.rank, finish.net_worth, luck]
        cells += [sum(usage.faults.values()), sum(usage.tokens.values()), cost]
    return cells
