"""Searches for the kinds of deal that a bot accepts and should not.

The win model picks the likeliest from many offers. Play-outs, which know nothing of it, judge them.
"""

import json
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import Annotated, NamedTuple

import typer

from arena import Action, ArenaError, Bot, Game
from arena.analysis.intervals import quantile
from arena.analysis.winning import win_probabilities
from benchmarks.matches import Match, print_heading, print_row, reference_bot
from benchmarks.tricks import search, shapes
from benchmarks.tricks.trick import move_of
from bots.simulator.batch import cores
from bots.simulator.one_game import play_out

SEATS = 4
ROUNDS = (4, 30)  # between which a position is taken
LEAST_GAIN = 0.02  # to the proposer, by the win model


class Suspect(NamedTuple):
    """A deal that was accepted in the position of a certain number."""

    change: float  # in the victim's chance of winning, by the win model
    kind: str
    position: int
    victim: str
    moves: list[Action]


def position(bot: str, seed: str, number: int) -> Game:
    """Return a position from a game among four of a bot, in which a seat has finished rolling."""
    game, _ = Match((bot,) * SEATS, seed).new_game(number)
    rng = Random(game.seed)
    bots = {seat: reference_bot(bot)(rng.getrandbits(32)) for seat in game.seats}
    wanted, found = rng.randint(*ROUNDS) * SEATS + rng.randrange(SEATS), game.copy()
    while not game.over and found.turn_number < wanted:
        view = game.view(game.to_act()[0])
        if view.step == "end" and found.turn_number < game.turn_number:
            found = game.copy()
        move = move_of(bots[view.seat], view)
        game.apply(view.seat, move.type, move.payload)
    return found


def suspects_in(
    game: Game, bot: type[Bot], deals: int, number: int
) -> tuple[list[str], list[Suspect]]:
    """Return the kind of each deal tried in a position, and the worst accepted one of each kind."""
    view, rng = game.view(game.to_act()[0]), Random(game.seed)
    tried = shapes.likely_deals(view, rng, deals // 5)
    tried += shapes.random_deals(view, rng, deals - len(tried))

    def ask(copy: Game, seat: str) -> Action:
        return move_of(bot(), copy.view(seat))

    suspects, now = [], win_probabilities(game)
    for bargain, _ in search.accepted(view, tried, ask, search.win_chances, LEAST_GAIN):
        kind, victim = shapes.kind_of(view, bargain.deal), view.chairman_of(bargain.deal.to)
        change = win_probabilities(bargain.outcome)[victim] - now[victim]
        suspects.append(Suspect(change, kind, number, victim, bargain.moves))
    worst = {each.kind: each for each in sorted(suspects, key=lambda each: -each.change)}
    return [shapes.kind_of(view, deal) for deal in tried], list(worst.values())


def _search(bot: str, seed: str, deals: int, number: int) -> tuple[list[str], list[Suspect]]:
    return suspects_in(position(bot, seed, number), reference_bot(bot), deals, number)


def play_outs(game: Game, suspect: Suspect, player: type[Bot], count: int) -> list[list[float]]:
    """Return what the deal changes in its proposer's and its victim's wins, for each seed."""
    seat = game.to_act()[0]
    dealt = game.copy()
    for move in suspect.moves:
        dealt.apply(seat, move.type, move.payload)
    dealt.apply(suspect.victim, "accept_trade", {"offer": dealt.open_offers()[-1]})
    changes = []
    for number in range(count):
        wins = []
        for start in (game, dealt):
            copy = start.view(seat).playable(f"{game.seed}/{number}")
            copy.keeps_log = False
            play_out(copy, [player] * len(game.seats))
            wins.append(win_probabilities(copy))
        changes.append([wins[1][who] - wins[0][who] for who in (seat, suspect.victim)])
    return changes


def _judge(bot: str, seed: str, player: str, count: int, suspect: Suspect) -> list[list[float]]:
    return play_outs(position(bot, seed, suspect.position), suspect, reference_bot(player), count)


def _points(changes: list[float]) -> str:
    margin = quantile(len(changes) - 1) * stdev(changes) / sqrt(len(changes))
    return f"{100 * fmean(changes):+.0f} ± {100 * margin:.0f}"


def main(
    bot: str,
    positions: Annotated[int, typer.Option(min=1)] = 60,
    deals: Annotated[int, typer.Option(min=1, help="Tried in each position.")] = 150,
    kinds: Annotated[int, typer.Option(min=1, help="How many kinds are played out.")] = 8,
    examples: Annotated[int, typer.Option(min=1, help="The deals played out of each kind.")] = 4,
    dice: Annotated[int, typer.Option(min=2, help="Pairs of play-outs for each deal.")] = 50,
    player: Annotated[str, typer.Option(help="The bot that plays them out.")] = "banker",
    seed: str = "weak spots",
    jobs: Annotated[int, typer.Option(min=1)] = cores(),
) -> None:
    """Print the kinds of deal that cost a bot most, in points of its chance of winning."""
    try:
        reference_bot(bot), reference_bot(player)
    except ArenaError as error:
        raise typer.BadParameter(str(error)) from None
    tried: Counter[str] = Counter()
    by_kind: dict[str, list[Suspect]] = defaultdict(list)
    with ProcessPoolExecutor(jobs) as pool:
        for names, suspects in pool.map(partial(_search, bot, seed, deals), range(positions)):
            tried.update(names)
            for suspect in suspects:
                by_kind[suspect.kind].append(suspect)
        tops = [sorted(found, key=lambda s: s.change)[:examples] for found in by_kind.values()]
        tops = sorted(tops, key=lambda top: sum([suspect.change for suspect in top]))[:kinds]
        judge = partial(_judge, bot, seed, player, dice)
        judged = [(top, [c for each in pool.map(judge, top) for c in each]) for top in tops]
    print(f"{tried.total():,} deals of {len(tried)} kinds, in {positions} positions.")
    print_heading("Offer", "Tried", "Positions", "By the win model", "By play-outs", "Proposer")
    judged.sort(key=lambda pair: fmean([change for _, change in pair[1]]))
    for top, changes in judged:
        kind, model = top[0].kind, f"{100 * fmean([suspect.change for suspect in top]):+.0f}"
        played = [_points([change[side] for change in changes]) for side in (1, 0)]
        print_row(kind, f"{tried[kind]:,}", str(len(by_kind[kind])), model, *played)
    for (first, *_), _ in judged:
        print(f"\n{first.kind}, in position {first.position}:")
        for move in first.moves:
            print(f"  {move.type} {json.dumps(move.payload)}")


if __name__ == "__main__":
    typer.run(main)
