"""Prints a tournament's standings in the terminal, and any results as JSON."""

import json
from collections.abc import Callable

from rich import box
from rich.table import Table

from arena.cli.output.terminal import PlainConsole, say
from arena.engine.model.definition import Json
from arena.engine.text import clean_text, plural
from arena.players.prices import cost_text
from arena.tournament.results.wording import (
    close_calls,
    faults,
    headline,
    luck_note,
    mixed_revisions,
    model_notes,
    percent,
    revisions_line,
    scale_notes,
    strength_interval,
    wins_text,
)

FLAGS_SHOWN = 5
ROOMY_COLUMNS = 100


def print_json(results: Json) -> None:
    print(json.dumps(results, indent=2), flush=True)


def print_standings(results: Json) -> None:
    say(f"{results['name']}: {headline(results)}")
    if not results["games"]:
        return
    entrants = results["entrants"]
    labels = {entrant["name"]: entrant["label"] for entrant in entrants}
    console = PlainConsole()
    if not console.is_terminal:  # a log has no edge at which to fold a name
        console.width = 10 * ROOMY_COLUMNS
    console.print(_table(results, console.width))
    notes = luck_note(results), *scale_notes(results), *close_calls(results)
    lines = list(filter(None, [*notes, revisions_line(entrants)]))
    lines += [line for e in entrants for line in mixed_revisions(e["label"], e)]
    lines += [f"{e['label']}: {faults_text(e)}" for e in entrants if e["faults"]]
    lines += [f"{e['label']}: {note}" for e in entrants for note in model_notes(e)]
    lines += [
        f"Lopsided: {labels[flag['from']]} handed {labels[flag['to']]} ${flag['value']:,.0f} "
        f"in {plural(flag['count'], 'transfer')}."
        for flag in results["lopsided_transfers"][:FLAGS_SHOWN]
    ]
    for line in lines:
        say(line)


def _table(results: Json, width: int) -> Table:
    columns = _STRENGTH_COLUMNS if results["format"] == "leaderboard" else _SHARE_COLUMNS
    totals: dict[str, Callable[[Json], str]] = {"Faults": lambda row: f"{row['faults']:,}"}
    if any(entrant["kind"] == "llm" for entrant in results["entrants"]):
        totals["Cost"] = lambda row: cost_text(row["cost_usd"])
        if width < ROOMY_COLUMNS:  # the names need the room, and faults are also told below
            del totals["Faults"]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    table.add_column("#", justify="right")
    table.add_column("Entrant", overflow="fold")
    for heading in ("Games", "Won", *columns, *totals):
        table.add_column(heading, justify="right", no_wrap=True)
    for entrant in results["entrants"]:
        table.add_row(
            str(entrant["rank"] or "-"),
            clean_text(entrant["label"]) + " (retired)" * entrant["retired"],
            f"{entrant['games']:,}",
            wins_text(entrant["wins"]),
            *(figure(entrant) if entrant["games"] else "-" for figure in columns.values()),
            *(total(entrant) for total in totals.values()),
        )
    return table


def _rating_text(row: Json) -> str:
    margin = row["rating_interval"][1] - row["rating"]
    return f"{row['rating']:.0f} ±{margin:.0f}" if row["deals"] else "-"


def interval_text(row: Json) -> str:
    """Word a row's win share interval, as in "20.0% to 31.5%"."""
    return " to ".join(map(percent, row["win_share_interval"]))


_SHARE_COLUMNS: dict[str, Callable[[Json], str]] = {
    "Win share": lambda row: percent(row["win_share"]),
    "95% interval": interval_text,
    "Rating": _rating_text,
}
_STRENGTH_COLUMNS: dict[str, Callable[[Json], str]] = {
    "Strength": lambda row: f"{row['strength']:.0f}",
    "95% interval": strength_interval,
}


def side_lines(name: str, side: Json) -> list[str]:
    """Return what there is to say of one side's faults and spending."""
    notes = [f"faults: {faults_text(side)}"] if side["faults"] else []
    if side["tokens"]:
        spent = f"tokens: {side['tokens']:,}. Cost: {cost_text(side['cost_usd'])}."
        notes.append(" ".join([spent, *model_notes(side)]))
    return [f"{name}'s {note}" for note in notes]


def faults_text(entrant: Json) -> str:
    """Word an entrant's faults by kind, with the last one's message."""
    last, failure = entrant["last_fault"], entrant["process_failure"]
    text = faults(entrant) + (f". The last: {clean_text(last)}" if last else ".")
    return text if not failure or failure.rstrip(".") in text else f"{text} Also: {failure}"
