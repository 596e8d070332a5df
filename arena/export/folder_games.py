"""The games in a folder of results, as jobs that make their rows."""

from collections.abc import AsyncIterator
from functools import partial
from itertools import islice, repeat

from arena.export.fitted_luck import fitted_lucks
from arena.export.players import player_without_folders, public_label
from arena.export.rows import Cells, GameRows, RowsJob, usage_cells
from arena.records.record import Record
from arena.review.files import game_review_path, read_review
from arena.tournament.outcomes import Outcome, SeatResult
from arena.tournament.plan import Entrant
from arena.tournament.storage.folder import transcript_path
from arena.tournament.storage.reading import FolderReader
from arena.transcripts.files import read_transcript
from bots.tournament_records import find_game, record_of

STILL_IN_PLAY = "They are withheld until the run ends."


class FolderGames:
    """The games that a folder had finished when it was opened. It may be playing more.

    On a server, `prefix` tells them from those of other tournaments, and `only_open` leaves out
    any that are withheld.
    """

    def __init__(self, folder: FolderReader, prefix: str = "", only_open: bool = False) -> None:
        self._folder, self._prefix, self._only_open = folder, prefix, only_open
        self._finished = self.withheld = 0
        for game in folder.games():
            self._finished += 1
            self.withheld += only_open and folder.is_withheld(game)
        self.count = self._finished - self.withheld

    async def jobs(self) -> AsyncIterator[RowsJob]:
        folder = self._folder
        is_fitted = folder.plan.adjusts_for_luck and self.count
        lucks = fitted_lucks(islice(folder.games(), self._finished)) if is_fitted else repeat(0.0)
        for game in islice(folder.games(), self._finished):
            luck = list(islice(lucks, len(game.finishes)))
            if not (self._only_open and folder.is_withheld(game)):
                yield partial(_rows, folder, game, luck, self._prefix)


def _rows(folder: FolderReader, game: Outcome, luck: list[float], prefix: str) -> GameRows:
    match, is_withheld = game.match, folder.is_withheld(game)
    rows = GameRows(prefix + match.id, {finish.seat: finish.name for finish in game.finishes})
    if is_withheld:
        rows.omissions.omit("No seed and no notes", STILL_IN_PLAY)
    record: Record | None = None
    with rows.omissions.omitting("No moves", "record"):
        _, definition = find_game(folder) or (None, None)
        record = record_of(folder, game)
        rows.add_moves(record, definition, is_withheld)
    if (transcript := transcript_path(folder.path, match.id)).exists():
        with rows.omissions.omitting("No calls", "transcript"):
            rows.add_calls(read_transcript(transcript))
    if (file := game_review_path(folder.path, match.id)).exists():
        with rows.omissions.omitting("No decisions", "review"):
            if review := read_review(file, record.digest() if record else None):
                rows.add_decisions(review)
            else:
                rows.omissions.omit("No decisions", f"{file} is damaged or of another game.")
    cells: Cells = {
        "name": folder.plan.name,
        "board": folder.header.game_name,
        "stage": match.stage,
        "deal": match.deal,
        "rotation": match.rotation,
        "seed": None if is_withheld else game.seed,
        "players": len(game.finishes),
        "rounds": game.rounds,
        "moves": len(rows.tables["moves"]) or None,
        "ending": game.ending,
        "winner": " & ".join(game.winners),
    }
    rows.add("games", [cells])
    entrants = {entrant.name: entrant for entrant in folder.plan.entrants}
    seats = zip(game.finishes, luck, strict=True)
    labels = folder.plan.labels
    rows.add("seats", (_seat_cells(entrants[s.name], labels[s.name], s, luck) for s, luck in seats))
    return rows


def _seat_cells(entrant: Entrant, label: str, finish: SeatResult, fitted_luck: float) -> Cells:
    cells: Cells = {
        "seat": finish.seat,
        "label": public_label(label, entrant),
        "player": player_without_folders(entrant),
        "kind": entrant.kind,
        "revision": finish.revision,
        "place": finish.rank,
        "win": finish.win,
        "luck": round(fitted_luck, 6) if finish.luck_terms else finish.luck,
        "net_worth": finish.net_worth,
        "bankrupt_in_round": finish.bankrupt_in_round,
    }
    if entrant.kind == "remote":  # whose model the arena never sees
        return cells | {"faults": usage_cells(finish.tally)["faults"]}
    return cells | usage_cells(finish.tally)
