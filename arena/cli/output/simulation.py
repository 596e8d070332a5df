"""Prints the progress and the report of `arena simulate`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table

from arena.cli.output.compile_hint import CompileHint
from arena.cli.output.terminal import PlainConsole, say
from arena.engine.model.definition import Json
from arena.engine.text import clean_text, plural

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 5.0
_ENDINGS = {"last_standing": "by bankruptcy", "round_limit": "at the round limit"}
_BUSINESS = ("trades", "auctions", "builds", "loans", "ipos", "share_deals", "dividends")


@contextmanager
def progress_bar(total: int, unit: str = "games") -> Iterator[Callable[[int], None]]:
    """Yield a function that shows how many games are done, on standard error.

    It draws a bar in a terminal, and a line now and then in a log.
    """
    console = PlainConsole(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn()
    # It has no thread of its own, since workers may be forked while it shows.
    bar = Progress(
        *columns,
        console=console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=total)
    shown, hint = time.monotonic(), CompileHint(partial(console.print, soft_wrap=True))
    has_logged = False  # and so owes a last line

    def update(games: int) -> None:
        nonlocal shown, has_logged
        hint.after_game()
        pause = _REDRAW_SECONDS if console.is_terminal else _LOG_SECONDS
        if time.monotonic() - shown < pause and not (has_logged and games == total):
            return
        shown = time.monotonic()
        if console.is_terminal:
            bar.update(task, completed=games, refresh=True)
        else:
            console.print(f"{games:,} of {total:,} {unit}")
            has_logged = games < total

    if not console.is_terminal:
        yield update
        return
    with bar:
        yield update


def print_report(report: Json) -> None:
    games = report["games"]
    if not games:
        return
    console = PlainConsole(soft_wrap=True)
    rounds = report["rounds"]
    endings = [
        f"{count:,} {_ENDINGS.get(reason, 'by ' + reason.replace('_', ' '))}"
        for reason, count in report["endings"].items()
    ]
    seats = [f"p{i} {wins / games:.1%}" for i, wins in enumerate(report["wins_by_seat"], 1)]
    business = [f"{report[name] / games:.1f} {name.replace('_', ' ')}" for name in _BUSINESS]
    speed = report["rolls"] / max(report["cpu_seconds"], 1e-4)
    say(f"{plural(games, 'game')} of {report['game']}, seed {report['seed']}")
    if start := report.get("from"):
        say(f"From move {start['version']} of {start['record']}, in round {start['round']}")
    console.print(_wins(report), soft_wrap=False)
    if not start:
        console.print(f"By seat  {', '.join(seats)}")
    console.print(f"Rounds   median {rounds['median']}, from {rounds['least']} to {rounds['most']}")
    say(f"Endings  {', '.join(endings)}")
    console.print(f"A game   {', '.join(business).replace('ipos', 'IPOs')}")
    console.print(f"Speed    {speed:,.0f} rolls a CPU-second")
    if revisions := _revisions(report):
        say(f"Bots     {'; '.join(revisions)}")
    if report["first_fault"]:
        say("Faults   The default was played for each")
    for bot, faults in zip(report["bots"], report["faults_by_bot"], strict=True):
        for kind, fault in faults.items():
            say(f"         {bot}: {fault['count']:,} {kind}. {clean_text(fault['first'])}")


def _revisions(report: Json) -> list[str]:
    rows = zip(report["bots"], report["reference_bots"], report["revisions"], strict=True)
    phrases = [
        f"{bot} is based on " * (bot.lower() != base) + f"{base} revision {number}"
        for bot, base, number in rows
        if base
    ]
    return list(dict.fromkeys(phrases))


def _wins(report: Json) -> Table:
    start = report.get("from")
    table = Table(*(["Seat", "Bot"] if start else ["Bot"]), box=None, pad_edge=False)
    for heading in ("Wins", "Share", "95% interval"):
        table.add_column(heading, justify="right")
    rows = zip(report["bots"], report["wins"], report["win_share_intervals"], strict=True)
    for number, (bot, wins, (low, high)) in enumerate(rows, 1):
        seat = [f"p{number} {clean_text(start['players'][number - 1])}"] if start else []
        if start and f"p{number}" in start["bankrupt"]:
            table.add_row(*seat, "(bankrupt)")
            continue
        figures = f"{wins:,g}", f"{wins / report['games']:.1%}", f"{low:.1%} to {high:.1%}"
        table.add_row(*seat, clean_text(bot), *figures)
    return table
