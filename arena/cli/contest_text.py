"""A tournament's and a gauntlet's results, for the terminal."""

import json
import shlex

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from arena.engine.definition import Json
from arena.engine.text import clean_text, plural
from arena.rooms.spending import cost_text
from arena.tournament.wording import close_calls, faults, headline, percent

FLAGS_SHOWN = 5


def print_json(results: Json) -> None:
    typer.echo(json.dumps(results, indent=2))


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
            entrant["name"],
            f"{entrant['games']:,}",
            percent(entrant["win_share"]),
            _interval(entrant),
            f"{entrant['rating']:.0f} ±{entrant['rating_interval'][1] - entrant['rating']:.0f}",
            f"{entrant['faults']:,}",
            *[cost_text(entrant["cost_usd"])] * paid,
        )
    typer.echo(f"{results['name']}: {headline(results)}")
    if results["games"]:
        console = Console(markup=False, highlight=False, emoji=False)
        with console.capture() as drawn:  # echo copes with a terminal set to ASCII
            console.print(table)
        typer.echo(drawn.get(), nl=False)
    lines = ["Win shares are adjusted for luck."] * results["luck_adjusted"] + close_calls(results)
    lines += [f"{e['name']}: {_faults(e)}" for e in entrants if e["faults"]]
    lines += [
        f"Lopsided: {flag['from']} handed {flag['to']} ${flag['value']:,.0f} "
        f"in {plural(flag['count'], 'transfer')}."
        for flag in results["lopsided_transfers"][:FLAGS_SHOWN]
    ]
    for line in lines if results["games"] else ():
        typer.echo(line)


def print_gauntlet(results: Json) -> None:
    protocol = results["protocol"]
    if protocol is None:
        return
    lines = [f"Protocol check: {'passed' if protocol['passed'] else 'FAILED'}"]
    lines += [
        f"  {'ok ' if check['ok'] else 'NO '} {check['check']} ({check['detail']})"
        for check in protocol["checks"]
    ]
    if protocol["last_fault"]:
        lines.append(f"  The last fault: {clean_text(protocol['last_fault'])}")
    if not protocol["passed"]:
        lines.append(f"  See the game: arena replay {shlex.quote(protocol['record'])}")
    if results["rungs"]:
        lines += ["", "Ladder, one against three (an even share is 25%):"]
        lines += [f"  {rung_line(rung)}" for rung in results["rungs"]]
        lines += ["", f"Rung reached: {results['reached'] or 'none'}"]
        lines += [f"Faults in all: {_faults(results)}"] * bool(results["faults"])
    if results["tokens"]:
        lines.append(f"Tokens: {results['tokens']:,}. Cost: {cost_text(results['cost_usd'])}.")
    if losses := results["worst_losses"]:
        lines += ["", f"Worst losses, against {losses[0]['against']}:", *map(_loss_line, losses)]
    typer.echo("\n".join(lines))


def rung_line(rung: Json) -> str:
    if not rung["games"]:
        return f"{rung['bot']:<9} {rung['verdict']}, with no deal played"
    return (
        f"{rung['bot']:<9} {rung['verdict']:<9} won {percent(rung['win_share'])} "
        f"({_interval(rung)}) of {plural(rung['games'], 'game')}"
    )


def _loss_line(loss: Json) -> str:
    fell = loss["bankrupt_in_round"]
    how = f"bankrupt in round {fell}" if fell else f"worth ${loss['net_worth']:,.0f}"
    replay = f"arena replay {shlex.quote(loss['record'])}"
    return f"  {replay}   # as {loss['seat']}, place {loss['rank']}, {how}"


def _interval(row: Json) -> str:
    return " to ".join(map(percent, row["win_share_interval"]))


def _faults(entrant: Json) -> str:
    last = entrant["last_fault"]
    return faults(entrant) + (f". The last: {clean_text(last)}" if last else ".")
