"""Finds what each of a seat's disagreements cost, spending rollouts where they matter.

Short rollouts screen them all. Those that look like losses are then measured on fresh dice, so that
being picked for a bad run adds nothing to a loss. Work is counted in turns played and never in
seconds, so a machine's speed changes no result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Final

import numpy as np

from arena.analysis.intervals import CONFIDENCE
from arena.analysis.rollouts.values import Comparison, Wins
from arena.play.bot import Bot
from arena.play.game import Game
from arena.review.disagreements import SHORT, Disagreement

BLUNDER: Final = 0.10
MISTAKE: Final = 0.03
LONG: Final = 20  # rounds; only rollouts of this length can grade

_TURNS: Final = 400_000  # for a game of up to 60 rounds on a board of 40 tiles
_SCREENING: Final = 0.4  # of a seat's turns
_SUSPECT: Final = 0.02  # a loss in the screen that earns long rollouts
_LEAK: Final = 0.004  # and one that earns short ones
_BATCH: Final = 4  # pairs of rollouts, as are the next five
_MOST_FIRST: Final = 16
_MOST_SCREENED: Final = 64
_LEAK_PAIRS: Final = 12
_FEWEST_FINAL: Final = 50
_MOST_FINAL: Final = 400
_SETTLED: Final = 2.0  # standard errors from _SUSPECT, at which screening stops
_CLEAR: Final = 4.0  # standard errors from zero, at which a loss is likely to get its grade
_AIM: Final = 0.015  # a standard error that is small enough
_LONG_VARIANCE: Final = 2.5  # times that of short rollouts


@dataclass(frozen=True, slots=True)
class Judgement:
    """A disagreement, with the coach's line rolled out against the played one."""

    found: Disagreement
    comparison: Comparison
    grade: str | None


class _Candidate:
    """A disagreement, and the losses that it has shown in the screen so far."""

    def __init__(self, found: Disagreement, bot: type[Bot]) -> None:
        self.found, self._bot = found, bot
        self.losses: Wins = np.empty(0)
        self.mean = self.variance = 0.0

    def screen(self, pairs: int) -> None:
        done = len(self.losses)
        coached, played = self.found.roll_out(self._bot, "screen", range(done, done + pairs), SHORT)
        self.losses = np.append(self.losses, coached - played)
        # A few pairs may agree by accident, so the win model's view counts as one more.
        modelled = self.found.modelled[0] - self.found.modelled[1]
        values = np.append(self.losses, modelled / 2)
        self.mean = float(values.mean())
        self.variance = float(values.var(ddof=1)) + (0.02 + abs(modelled)) ** 2 / len(values)

    @property
    def certainty(self) -> float:
        """How many standard errors lie between its loss and that of a suspect."""
        return abs(self.mean - _SUSPECT) / sqrt(self.variance / len(self.losses))

    def turns(self, pairs: int, rounds: int) -> int:
        """Return the most turns that so many pairs of rollouts can take."""
        game = self.found.decision.position
        if limit := game.table.options["round_limit"]:
            rounds = min(rounds, limit + 1 - game.round)
        return 2 * pairs * rounds * len(game.table.solvent())

    def pairs_for(self, error: float) -> int:
        """Return how many pairs of long rollouts should give this standard error."""
        # By then a steady loss has turned into whole games won and lost.
        variance = max(_LONG_VARIANCE * self.variance, self.mean * (1 - self.mean))
        pairs = ceil(variance / error**2)
        return min(_MOST_FINAL, max(_FEWEST_FINAL, pairs))


def judge(
    found: list[Disagreement],
    bot: type[Bot],
    end: Game,
    on_progress: Callable[[float], object] = lambda part: None,
    effort: float = 1.0,
) -> list[Judgement]:
    """Return the judgements of those disagreements that look like losses, in the order given.

    `end` is the game's last position. `on_progress` is told the part of the work that is done.
    """
    size = max(1, end.round / 60) * min(1, 40 / len(end.definition.tiles))
    budget = effort * _TURNS * size / len(end.seats)
    candidates = [_Candidate(each, bot) for each in found]
    spent = _screen(candidates, _SCREENING * budget)
    leaks = [each for each in candidates if each.mean >= _LEAK]
    kept_back = min(budget / 5, sum(each.turns(_LEAK_PAIRS, SHORT) for each in leaks))
    suspects = _share_out(leaks, budget - min(spent, _SCREENING * budget) - kept_back)
    # Any seat's suspects could raise a false alarm, and each seat is judged without the others.
    confidence = 1 - (1 - CONFIDENCE) / (max(1, len(suspects)) * len(end.seats))
    judged: list[Judgement] = []
    for each in leaks:
        on_progress(_SCREENING + (1 - _SCREENING) * len(judged) / len(leaks))
        pairs, rounds = (suspects[each], LONG) if each in suspects else (_LEAK_PAIRS, SHORT)
        loss = Comparison.of(*each.found.roll_out(bot, "final", range(pairs), rounds))
        judged.append(
            Judgement(each.found, loss, grade(loss, confidence) if rounds == LONG else None)
        )
    return judged


def grade(loss: Comparison, confidence: float) -> str | None:
    """Return "blunder" or "mistake" for a loss that is large enough and clear of zero."""
    if loss.difference < MISTAKE or loss.interval(confidence)[0] <= 0:
        return None
    return "blunder" if loss.difference >= BLUNDER else "mistake"


def _screen(candidates: list[_Candidate], budget: float) -> int:
    """Roll out every candidate a little, then those most in doubt. Return the turns used."""
    one_pair_each = sum(each.turns(1, SHORT) for each in candidates)
    first = min(_MOST_FIRST, max(_BATCH, int(budget / 2 / max(1, one_pair_each))))
    for each in candidates:
        each.screen(first)
    spent = first * one_pair_each
    while spent < budget:
        open_ones = [c for c in candidates if c.certainty < _SETTLED]
        open_ones = [c for c in open_ones if len(c.losses) < _MOST_SCREENED]
        if not open_ones:
            break
        # The highest that a loss may yet be, so that a large one is not left for a borderline one.
        best = max(open_ones, key=lambda c: c.mean + _SETTLED * sqrt(c.variance / len(c.losses)))
        best.screen(_BATCH)
        spent += best.turns(_BATCH, SHORT)
    return spent


def _share_out(candidates: list[_Candidate], budget: float) -> dict[_Candidate, int]:
    """Return the suspects, with the pairs of long rollouts that each gets.

    The largest losses come first, each with enough to be graded. What is left narrows intervals.
    """
    pairs: dict[_Candidate, int] = {}
    for each in sorted(candidates, key=lambda each: -each.mean):
        wanted = each.pairs_for(min(each.mean / _CLEAR, 2 * _AIM))
        given = min(wanted, int(budget / each.turns(1, LONG)))
        if each.mean >= _SUSPECT and given >= (wanted / 2 if pairs else 2):
            pairs[each] = given
            budget -= each.turns(given, LONG)
    for each, given in pairs.items():
        more = max(0, min(each.pairs_for(_AIM) - given, int(budget / each.turns(1, LONG))))
        pairs[each] += more
        budget -= each.turns(more, LONG)
    return pairs
