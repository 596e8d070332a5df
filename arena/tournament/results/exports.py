"""Writes the files that a host reads and shares: results.json, games.csv and report.html."""

import csv
import io
from collections.abc import Iterable

from arena.engine.model.definition import Json
from arena.files.durable import replace_file, replace_json
from arena.files.spreadsheets import spreadsheet_text
from arena.tournament.outcomes import Outcome, in_order, luck_by_game, whole_deals
from arena.tournament.results.report import report_html
from arena.tournament.results.summary import summarize
from arena.tournament.storage.folder import TournamentFolder

GAME_COLUMNS = ("game", "stage", "deal", "rotation", "seed", "rounds", "ending", "winner", "record")
SEAT_COLUMNS = ("name", "rank", "net_worth", "luck", "faults", "tokens", "cost_usd")


def export(folder: TournamentFolder, reason: str = "") -> Json:
    """Write the three files for the games finished so far, and return the results."""
    status = "ended" if folder.is_complete else "set_aside" if reason else "stopped"
    summary = summarize(folder, status, reason)
    replace_json(folder.path / "results.json", summary)
    replace_file(folder.path / "games.csv", games_csv(folder.outcomes.values()))
    replace_file(
        folder.path / "report.html", report_html(summary, folder.outcomes.values()).encode()
    )
    return summary


def games_csv(outcomes: Iterable[Outcome]) -> bytes:
    """Return games.csv: one row a game, safe to open in a spreadsheet."""
    games = in_order(outcomes)
    seats = max((len(game.finishes) for game in games), default=0)
    header = [*GAME_COLUMNS, *(f"p{n}_{c}" for n in range(1, seats + 1) for c in SEAT_COLUMNS)]
    # These come after all the seats' other columns, which keep their places.
    revisions = [f"p{n}_revision" for n in range(1, seats + 1)]
    out = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons cannot find a formula inside a name.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    out.write(",".join(header + revisions) + "\r\n")
    fitted = luck_by_game(whole_deals(games))
    for game in games:
        cells = _cells(game, fitted.get(game.match.id))
        cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells]
        cells += [None] * (len(header) - len(cells))
        cells += [finish.revision for finish in game.finishes]
        writer.writerow(cells + [None] * (seats - len(game.finishes)))
    text = out.getvalue()
    # Without the mark, Excel garbles names beyond ASCII.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cells(game: Outcome, fitted: list[float] | None) -> list[object]:
    match = game.match
    cells: list[object] = [match.id, match.stage, match.deal, match.rotation, game.seed]
    cells += [game.rounds, game.ending, " & ".join(game.winners), game.record]
    for place, finish in enumerate(game.finishes):
        luck = round(fitted[place], 6) if fitted and finish.luck_terms else finish.luck
        usage = finish.tally
        cost = None if usage.cost_usd is None else round(usage.cost_usd, 6)
        cells += [finish.name, finish.rank, finish.net_worth, luck]
        cells += [sum(usage.faults.values()), sum(usage.tokens.values()), cost]
    return cells
