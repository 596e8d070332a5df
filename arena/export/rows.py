"""Turns one game's result, record, transcript and review into rows."""

from collections.abc import Callable, Iterable

from arena.engine.model.definition import Definition, Json
from arena.export.columns import TABLES, TOKEN_KINDS, Cell, Row, row_of
from arena.export.omissions import GameOmissions
from arena.play.game import definition_from_json
from arena.players.usage import SeatUsage
from arena.records.record import Record
from arena.records.steps import encode, public_part
from arena.rooms.chart import chances_of, states_through

Cells = dict[str, Cell]


class GameRows:
    """One game's rows in every table, and what had to be left out of them."""

    def __init__(self, game: str, entrants: dict[str, str]) -> None:
        self.game = game
        self.tables: dict[str, list[Row]] = {table: [] for table in TABLES}
        self.omissions = GameOmissions(game)
        self._entrants = entrants  # by seat

    def add(self, table: str, rows: Iterable[Cells]) -> None:
        """Add all the rows or, if making one fails, none. Game and entrant are filled in."""
        self.tables[table] += [
            row_of(table, {"game": self.game, "entrant": self._entrant(cells)} | cells)
            for cells in rows
        ]

    def _entrant(self, cells: Cells) -> str | None:
        return self._entrants.get(str(cells.get("seat")))

    def add_moves(
        self, record: Record, definition: Definition | None = None, is_withheld: bool = False
    ) -> None:
        """Add a row for each step. A withheld game's have no notes and no secret ceilings.

        `definition` is the record's game, if it is at hand with its rules already built.
        """
        header = record.header
        states = list(states_through(header["start"], record.steps))
        definition = definition or definition_from_json(header["definition"])
        chances = chances_of(definition, header["options"], states)
        if not chances:
            self.omissions.omit("No win probabilities", "Name the game's folder in ARENA_GAMES.")
        places = {seat: place for place, seat in enumerate(self._entrants)}

        def cells(number: int, step: Json) -> Cells:
            payload, place = step["payload"], places.get(step["seat"])
            found: Cells = {
                "seat": None if place is None else step["seat"],
                "version": step["version"],
                "round": states[number]["round"],
                "action": step["type"],
                "payload": encode(payload).decode() if payload else None,
                "made_by": step["by"],
                "note": step.get("note"),
            }
            if place is not None:  # else it is the host's
                player = states[number + 1]["players"][place]
                found |= {"cash": player["cash"], "net_worth": player["net_worth"]}
                if chances:
                    found["win_probability_before"] = round(chances[number][place], 4)
                    found["win_probability"] = round(chances[number + 1][place], 4)
            return found

        steps = (public_part(step, False) if is_withheld else step for step in record.steps)
        self.add("moves", (cells(number, step) for number, step in enumerate(steps)))

    def add_calls(self, transcript: Iterable[Json]) -> None:
        """Add a row for each reply in a transcript's lines."""
        self.add("calls", (_call_cells(line) for line in transcript if line["kind"] == "reply"))

    def add_decisions(self, review: Json) -> None:
        self.add("decisions", map(_decision_cells, review["decisions"]))


def usage_cells(usage: SeatUsage) -> Cells:
    """Return a seat's faults, calls, tokens and cost."""
    counts: Cells = {"faults": sum(usage.faults.values()), "calls": usage.calls}
    return counts | _bill_cells(usage.tokens, usage.cost_usd)


def _bill_cells(tokens: dict[str, int] | None, cost: float | None) -> Cells:
    cells: Cells = {"cost_usd": None if cost is None else round(cost, 9)}
    if tokens is not None:
        cells["tokens"] = sum(tokens.values())
        cells |= {f"{kind}_tokens": tokens.get(kind, 0) for kind in TOKEN_KINDS}
    return cells


def _call_cells(reply: Json) -> Cells:
    copied = ("seat", "number", "version", "time", "model", "seconds", "stop")
    cells: Cells = {name: reply[name] for name in copied}
    cells["tool_calls"] = len(reply["tool_calls"])
    cells["error"] = reply["error"] and reply["error"]["cause"]
    return cells | _bill_cells(reply["tokens"], reply["cost_usd"])


def _decision_cells(decision: Json) -> Cells:
    copied = ("seat", "version", "round", "kind", "played", "better", "loss", "grade")
    low, high = decision["loss_interval"]
    return {name: decision[name] for name in copied} | {"loss_low": low, "loss_high": high}


RowsJob = Callable[[], GameRows]
