"""Words the difference between the line that was played and the coach's."""

from typing import NamedTuple

from arena.review.acts import WENT_BANKRUPT, Act, acts_of, moving_on
from arena.review.decisions import SeatDecision
from arena.review.kinds import by_weight, main_kind
from arena.review.lines import Line

_MOST_ACTS = 3  # in one sentence
_MADE_BY = {"clock": "the clock", "orders": "standing orders", "stand_in": "a stand-in"}


class Contrast(NamedTuple):
    """What sets two lines apart."""

    kind: str
    played: str  # such as "Declined Bo's offer of New York Avenue for $415"
    better: str  # such as "Accepting"


def contrast(decision: SeatDecision, coached: Line) -> Contrast:
    """Return the kind of a decision and both lines in words, leaving out what they share."""
    both = acts_of(decision, decision.played), acts_of(decision, coached)
    played = [act for act in both[0] if act not in both[1]]
    better = [act for act in both[1] if act not in both[0]]
    if any(act.weight == "real" for act in played + better):
        played, better = ([a for a in acts if a.weight != "minor"] for acts in (played, better))
    real = {act.kind for act in played + better if act.weight != "vain"}
    # An offer that came to nothing is worth telling only beside one that came to something.
    played = [act for act in played if act.kind in real]
    better = [act for act in better if act.kind in real and act.verb != "offer"]
    if len(played) == len(better) == 1 and played[0].rest == better[0].rest:
        better = [better[0]._replace(rest="")]
    did = _listed([act.past for act in _main(played, decision.played)])
    makers = {move.by for move in decision.played.moves if move.seat == decision.seat}
    if len(makers) == 1 and (maker := _MADE_BY.get(makers.pop())):
        did += f" (played by {maker})"
    instead = _listed([act.gerund for act in _main(better, coached)])
    # Whatever else the coach would have done, a bankruptcy is a failure to raise money.
    return Contrast("credit" if WENT_BANKRUPT in played else main_kind(real), did, instead)


def sentence(contrast: Contrast, better: float, played: float, repeats: int = 0) -> str:
    """Return a decision's sentence, given the share of wins after each line."""
    digits = 0 if abs(better - played) >= 0.02 else 1
    shares = f"{better:.{digits}%} rather than {played:.{digits}%}"
    again = f" A like deal was missed {_times(repeats)}." if repeats else ""
    return f"{contrast.played}. {contrast.better} wins {shares}.{again}"


def _times(repeats: int) -> str:
    return "once more" if repeats == 1 else f"{repeats} more times"


def _main(acts: list[Act], line: Line) -> list[Act]:
    return sorted(acts, key=lambda act: by_weight(act.kind))[:_MOST_ACTS] or [moving_on(line)]


def _listed(clauses: list[str]) -> str:
    *first, last = clauses
    text = f"{', '.join(first)} and {last}" if first else last
    return text[0].upper() + text[1:]
