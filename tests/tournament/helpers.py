"""Runs the commands in this process, with a thread for a worker, and makes up outcomes."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

import anyio.to_thread
import tomlkit

from arena.cli.main import main
from arena.players.usage import SeatUsage
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import Outcome, SeatResult
from arena.tournament.plan import Entrant, Plan

BOTS = """
from arena import Action, Bot
from bots.reference import REFERENCE

class Keen(REFERENCE["hoarder"]):
    pass

class Raises(Bot):
    def decide(self, view):
        print("a bot may print")
        raise KeyError("oops")

class Hangs(Bot):
    def decide(self, view):
        while True:
            pass

class Donor(Keen):
    def decide(self, view):
        action = super().decide(view)
        if action.type == "end_turn" and not hasattr(self, "gave"):
            self.gave = True
            return Action("send_money", {"to": "p2" if view.seat == "p1" else "p1", "amount": 400})
        return action

class Resigns(Bot):
    def decide(self, view):
        return Action("resign")
"""


class ThreadWorkers:
    """Workers that cost no start-up."""

    def __init__(self, jobs, low_priority=False):
        self.slots = jobs

    async def run(self, work):
        return await anyio.to_thread.run_sync(work)


@dataclass
class CommandResult:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def entrant(self, name):
        return next(entrant for entrant in self.json["entrants"] if entrant["name"] == name)


def arena(*arguments, code=0):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", ["arena", *map(str, arguments)]),
        mock.patch("arena.tournament.running.workers.ProcessWorkers", ThreadWorkers),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as leaving:
            ran = CommandResult(leaving.code, out.getvalue(), err.getvalue())
    assert ran.code == code, ran.out + ran.err
    return ran


def write_file(folder, entrants, rounds=4, options=None, **settings):
    """A tournament file of short games, with bots.py beside it."""
    (folder / "my_bots.py").write_text(BOTS)
    tables = [each if isinstance(each, dict) else {"player": each} for each in entrants]
    values = {"deals": 1, **settings, "options": {"round_limit": rounds, **(options or {})}}
    path = folder / "cup.toml"
    path.write_text(tomlkit.dumps(values | {"entrants": tables}), "utf-8")
    return path


def played(folder):
    path = folder / "played.jsonl"
    whole_lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in whole_lines]


def plan_of(names, **settings):
    return Plan(entrants=[Entrant(name=name, player="hoarder") for name in names], **settings)


def outcome_of(match, order):
    """`order` has the best first, and may name entrants who are not at the table."""
    placed = sorted(match.players, key=order.index)
    finishes = [
        SeatResult(
            name=name,
            seat=f"p{seat}",
            rank=placed.index(name) + 1,
            net_worth=0,
            win=name == placed[0],
            tally=SeatUsage(),
        )
        for seat, name in enumerate(match.players, 1)
    ]
    return Outcome(match=match, seed="1", rounds=9, ending="round_limit", finishes=finishes)


def made_up_outcomes(plan, order_in):
    """The outcomes of a whole tournament, where `order_in(match)` says how a game ends."""
    outcomes = {}
    for stage in find_format(plan.format).stages(plan, outcomes):
        outcomes |= {match.id: outcome_of(match, order_in(match)) for match in stage.matches}
    return outcomes
