"""Finds what each of a seat's disagreements cost, spending the rollouts where they matter."""

from dataclasses import dataclass

from arena.analysis.intervals import CONFIDENCE
from arena.analysis.rollouts.values import Comparison, rolled_out
from arena.play.bot import Bot
from arena.review.disagreements import Disagreement

BLUNDER = 0.08
MISTAKE = 0.03


@dataclass(frozen=True, slots=True)
class Judgement:
    """A disagreement, with the coach's line rolled out against the played one."""

    found: Disagreement
    comparison: Comparison
    grade: str | None


def judge(found: list[Disagreement], bot: type[Bot], seats: int) -> list[Judgement]:
    """Return the judgements of those disagreements that look like losses."""
    looks = [(each, _compare(each, bot, "screen", range(16), 6)) for each in found]
    kept = [(each, look) for each, look in looks if look.difference > 0.005]
    judged = []
    for each, look in kept:
        final = _compare(each, bot, "final", range(120 if look.difference > 0.03 else 30), 16)
        judged.append(Judgement(each, final, _grade(final, len(kept) * seats)))
    return judged


def _compare(
    found: Disagreement, bot: type[Bot], stage: str, numbers: range, rounds: int | None
) -> Comparison:
    decision = found.decision
    place = decision.position.seats.index(decision.seat)
    seed = f"{stage} {decision.position.version}"
    return Comparison.of(
        *[
            rolled_out(line.position, bot, numbers, seed, rounds, line.forced)[:, place]
            for line in (found.coached, decision.played)
        ]
    )


def _grade(loss: Comparison, looked_at: int) -> str | None:
    if loss.difference < MISTAKE or loss.interval(1 - (1 - CONFIDENCE) / looked_at)[0] <= 0:
        return None
    return "blunder" if loss.difference >= BLUNDER else "mistake"
