"""Words the difference between the line that was played and the coach's."""

from typing import NamedTuple

from arena.review.acts import Act, acts_of, moving_on
from arena.review.decisions import SeatDecision
from arena.review.kinds import by_weight, main_kind
from arena.review.lines import Line

_MOST_ACTS = 3  # in one sentence
_CHORES = ("repay", "refinance")  # left out beside anything larger
_OTHER_TERMS = Act("other", "do", "so on the coach's terms")
_MADE_BY = {"clock": "the clock", "orders": "standing orders", "stand_in": "a stand-in"}


class Contrast(NamedTuple):
    """What sets two lines apart."""

    kind: str
    played: str  # such as "Declined Bo's offer of New York Avenue for $415"
    better: str  # such as "Accepting"


def contrast(decision: SeatDecision, coached: Line) -> Contrast:
    """Return the kind of a decision and both lines in words, leaving out what they share."""
    kind, played, better = _differences(decision, coached)
    if not (played or better) and (shared := acts_of(decision, decision.played)):
        kind, played, better = main_kind(act.kind for act in shared), shared, [_OTHER_TERMS]
    if len(played) == len(better) == 1 and played[0].rest == better[0].rest:
        better = [better[0]._replace(rest="")]
    did = _listed([act.past for act in _main(played, decision.played)])
    makers = {move.by for move in decision.played.moves if move.seat == decision.seat}
    if len(makers) == 1 and (maker := _MADE_BY.get(makers.pop())):
        did += f" (played by {maker})"
    instead = _listed([act.gerund for act in _main(better, coached)])
    return Contrast(kind, did, instead)


def _differences(decision: SeatDecision, coached: Line) -> tuple[str, list[Act], list[Act]]:
    """Return the kind of a decision, and the acts of each line alone that are worth telling."""
    own, coachs = acts_of(decision, decision.played), acts_of(decision, coached)
    acts = {*own} ^ {*coachs}
    if any(act.weight in ("ruin", "real") for act in acts):
        acts = {act for act in acts if act.weight != "minor"}
    kinds = {act.kind for act in acts if act.weight != "vain"}
    # Whatever else the coach would have done, ruin is a failure to raise money.
    kind = "credit" if any(act.weight == "ruin" for act in acts) else main_kind(kinds)
    # An offer that came to nothing is worth telling only beside one that came to something.
    acts = {a for a in acts if a.kind in kinds and (kind == "credit" or a.verb not in _CHORES)}
    better = [act for act in coachs if act in acts and act.verb != "offer"]
    return kind, [act for act in own if act in acts], better


def sentence(contrast: Contrast, better: float, played: float, repeats: int = 0) -> str:
    """Return a decision's sentence, given the share of wins after each line."""
    digits = 0 if abs(better - played) >= 0.02 else 1
    shares = f"{better:.{digits}%} rather than {played:.{digits}%}"
    again = f" The same chance was missed {_times(repeats)}." if repeats else ""
    return f"{contrast.played}. {contrast.better} wins {shares}.{again}"


def _times(repeats: int) -> str:
    return "once more" if repeats == 1 else f"{repeats} more times"


def _main(acts: list[Act], line: Line) -> list[Act]:
    return sorted(acts, key=lambda act: by_weight(act.kind))[:_MOST_ACTS] or [moving_on(line)]


def _listed(clauses: list[str]) -> str:
    *first, last = clauses
    text = f"{', '.join(first)} and {last}" if first else last
    return text[0].upper() + text[1:]
