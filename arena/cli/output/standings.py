"""Prints a tournament's standings in the terminal, and any results as JSON."""

import json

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
    mixed_revisions,
    model_notes,
    percent,
    revisions_line,
)

FLAGS_SHOWN = 5


def print_json(results: Json) -> None:
    print(json.dumps(results, indent=2), flush=True)


def print_standings(results: Json) -> None:
    entrants = results["entrants"]
    paid = any(entrant["kind"] == "llm" for entrant in entrants)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    table.add_column("#", justify="right")
    table.add_column("Entrant", overflow="fold")
    for heading in ("Games", "Win share", "95% interval", "Rating", "Faults", *["Cost"] * paid):
        table.add_column(heading, justify="right", no_wrap=True)
    for entrant in entrants:
        table.add_row(
            str(entrant["rank"]),
            clean_text(entrant["name"]),
            f"{entrant['games']:,}",
            percent(entrant["win_share"]),
            interval_text(entrant),
            f"{entrant['rating']:.0f} ±{entrant['rating_interval'][1] - entrant['rating']:.0f}",
            f"{entrant['faults']:,}",
            *[cost_text(entrant["cost_usd"])] * paid,
        )
    say(f"{results['name']}: {headline(results)}")
    if results["games"]:
        PlainConsole().print(table)
    lines = ["Win shares are adjusted for luck."] * results["luck_adjusted"] + close_calls(results)
    lines += filter(None, [revisions_line(entrants)])
    lines += [line for e in entrants for line in mixed_revisions(e["name"], e)]
    lines += [f"{e['name']}: {faults_text(e)}" for e in entrants if e["faults"]]
    lines += [f"{e['name']}: {note}" for e in entrants for note in model_notes(e)]
    lines += [
        f"Lopsided: {flag['from']} handed {flag['to']} ${flag['value']:,.0f} "
        f"in {plural(flag['count'], 'transfer')}."
        for flag in results["lopsided_transfers"][:FLAGS_SHOWN]
    ]
    for line in lines if results["games"] else ():
        say(line)


def interval_text(row: Json) -> str:
    """Word a row's win share interval, as in "20.0% to 31.5%"."""
    return " to ".join(map(percent, row["win_share_interval"]))


def faults_text(entrant: Json) -> str:
    """Word an entrant's faults by kind, with the last one's message."""
    last, failure = entrant["last_fault"], entrant["process_failure"]
    text = faults(entrant) + (f". The last: {clean_text(last)}" if last else ".")
    return text if not failure or failure.rstrip(".") in text else f"{text} Also: {failure}"
