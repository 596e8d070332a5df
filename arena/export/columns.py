"""The tables and their columns. docs/export.md is written from this file."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Cell = str | int | float | None
Row = tuple[Cell, ...]
_TYPES: dict[str, Callable[[Any], Cell]] = {"text": str, "integer": int, "number": float}


class Column(NamedTuple):
    """One column. A cell of any type may be empty."""

    name: str
    type: Literal["text", "integer", "number"]
    meaning: str

    def cell(self, value: Cell) -> Cell:
        """Return the value in the column's type. Empty text is no value, as CSV would have it."""
        if value is None or value == "":
            return None
        return _TYPES[self.type](value)


TOKEN_KINDS = ("input", "cached_input", "cache_write", "output")

_GAME = Column("game", "text", "The game")
_SEAT = Column("seat", "text", "`p1` to `p8`")
_ENTRANT = Column("entrant", "text", "The name of whoever has the seat")
_KEYS = (_GAME, _SEAT, _ENTRANT)
_TOKENS = (
    Column("tokens", "integer", "A model's tokens: the sum of the next four"),
    Column("input_tokens", "integer", "Sent, and not cached"),
    Column("cached_input_tokens", "integer", "Read from the provider's cache"),
    Column("cache_write_tokens", "integer", "Written to that cache"),
    Column("output_tokens", "integer", "Written by the model"),
    Column("cost_usd", "number", "Dollars. Empty if unknown"),
)

TABLES = {
    "games": (
        Column("game", "text", "Its id in the tournament, or its room's id"),
        Column("name", "text", "The tournament's or the room's name"),
        Column("board", "text", "The name of the game that was played"),
        Column("stage", "integer", "A knockout's stage, a leaderboard's run or a gauntlet's rung"),
        Column("deal", "integer", "The deal's number within its stage"),
        Column("rotation", "integer", "Which of the deal's games it is"),
        Column("seed", "text", "Empty while it is withheld"),
        Column("players", "integer", "How many played"),
        Column("rounds", "integer", "The round in which it ended"),
        Column("moves", "integer", "Its rows in `moves`. Empty if they could not be had"),
        Column("ending", "text", "Such as `last_standing` or `round_limit`"),
        Column("winner", "text", "Names that share first place are joined by `&`"),
        Column("ended", "number", "For a room, when it ended, in seconds since 1970"),
    ),
    "seats": (
        *_KEYS,
        Column("label", "text", "Its name in the report, which may add its file. Empty in a room"),
        Column("player", "text", "The bot, the model, or a bot's file and class"),
        Column("kind", "text", "`bot`, `llm`, `remote` or `person`"),
        Column("revision", "integer", "Of a reference bot"),
        Column("place", "integer", "1 is first. Ties share a place"),
        Column("win", "number", "1 or 0, or a part of a shared first place"),
        Column("luck", "number", "What the dice and cards gave it, in wins. Empty if not measured"),
        Column("net_worth", "number", "At the end, in the game's dollars"),
        Column("bankrupt_in_round", "integer", "Empty if it lasted"),
        Column("faults", "integer", "Of all kinds"),
        Column("calls", "integer", "To a model"),
        *_TOKENS,
    ),
    "moves": (
        *_KEYS,
        Column("version", "integer", "The move's number in its game, from 1"),
        Column("round", "integer", "The round in which it was made"),
        Column("action", "text", "Its type, such as `buy_property`"),
        Column("payload", "text", "Its fields, as JSON"),
        Column("made_by", "text", "`player`, `stand_in`, `orders`, `clock` or `host`"),
        Column("note", "text", "What the player wrote beside it"),
        Column("cash", "number", "The seat's, after the move"),
        Column("net_worth", "number", "The seat's, after the move"),
        Column("win_probability_before", "number", "The win model's figure for the seat"),
        Column("win_probability", "number", "The same, after the move"),
    ),
    "calls": (
        *_KEYS,
        Column("number", "integer", "Its place among the seat's calls. Empty if it was not billed"),
        Column("version", "integer", "How many moves the game had had when the seat last saw it"),
        Column("time", "number", "When it was answered, in seconds since 1970"),
        Column("model", "text", "As the provider named it"),
        *_TOKENS,
        Column("seconds", "number", "From sending to the answer"),
        Column("tool_calls", "integer", "How many the reply made"),
        Column("stop", "text", "The provider's word for why the reply ended"),
        Column("error", "text", "The cause, if the call failed"),
    ),
    "decisions": (
        *_KEYS,
        Column("version", "integer", "How many moves came before it"),
        Column("round", "integer", "The round in which it was made"),
        Column("kind", "text", "Such as `buying` or `answering`"),
        Column("played", "text", "What the player did"),
        Column("better", "text", "What the coach would have done"),
        Column("loss", "number", "The win probability that it cost. Below 0 it gained"),
        Column("loss_low", "number", "The lower end of the loss's interval"),
        Column("loss_high", "number", "The upper end"),
        Column("grade", "text", "`mistake`, `blunder` or empty"),
    ),
}
ALWAYS_WRITTEN = ("games", "seats", "moves")  # the others only if they have rows


def row_of(table: str, cells: dict[str, Cell]) -> Row:
    """Put cells in the table's order and types. Those that are not given are empty."""
    return tuple(column.cell(cells.get(column.name)) for column in TABLES[table])
