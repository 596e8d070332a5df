"""Words the difference between the line that was played and the coach's."""

from typing import NamedTuple

from arena.review.acts import Act, acts_of, moving_on
from arena.review.decisions import SeatDecision
from arena.review.kinds import by_weight, main_kind
from arena.review.lines import Line

_MOST_ACTS = 5  # in one sentence
_CHORES = ("repay", "refinance")  # left out beside anything larger
_SPENDING = ("accept", "build", "buy", "trade", "unmortgage", "win")
_MADE_BY = {"clock": "the clock", "orders": "standing orders", "stand_in": "a stand-in"}


class Contrast(NamedTuple):
    """What sets two lines apart."""

    kind: str
    played: str  # such as "Declined Bo's offer of New York Avenue for $415"
    better: str  # such as "Accepting"


def contrast(decision: SeatDecision, coached: Line) -> Contrast:
    """Return the kind of a decision, and both lines in words."""
    own, coachs = acts_of(decision, decision.played), acts_of(decision, coached)
    kind, differing = _differences(own, coachs)
    shared = [act for act in own if act in coachs and act.weight in ("ruin", "real")]
    played = [act for act in own if act in differing]
    better = [act for act in coachs if act in differing and act.verb != "offer"]
    did = _told(shared + played, decision.played, is_past=True)
    makers = {move.by for move in decision.played.moves if move.seat == decision.seat}
    if len(makers) == 1 and (maker := _MADE_BY.get(makers.pop())):
        did += f" (played by {maker})"
    if shared and not differing:
        kind, instead = main_kind(act.kind for act in shared), "doing so on the coach's terms"
    elif shared and better and not played:
        did, instead = f"{did} and no more", f"also {_told(better, coached)}"
    elif len(played) == len(better) == 1 and played[0].rest == better[0].rest:
        instead = better[0]._replace(rest="", advice="").gerund
    else:
        instead = _told(shared + better, coached) + " and no more" * bool(shared and not better)
    return Contrast(kind, _capital(did), _capital(instead))


def _differences(own: list[Act], coachs: list[Act]) -> tuple[str, set[Act]]:
    """Return the kind of a decision, and the acts of one line alone that are worth telling."""
    acts = {*own} ^ {*coachs}
    if any(act.weight in ("ruin", "real") for act in acts):
        acts = {act for act in acts if act.weight != "minor"}
    kinds = {act.kind for act in acts if act.weight != "vain"}
    # Whatever else the coach would have done, ruin is a failure to raise money.
    kind = "credit" if any(act.weight == "ruin" for act in acts) else main_kind(kinds)
    # An offer that came to nothing is worth telling only beside one that came to something.
    return kind, {
        a for a in acts if a.kind in kinds and (kind == "credit" or a.verb not in _CHORES)
    }


def _told(acts: list[Act], line: Line, is_past: bool = False) -> str:
    """Word a line's acts. A loan, and a corporation floated for it, are told as the means."""
    loan = next((act for act in acts if act.verb == "borrow"), None)
    floats = [act for act in acts if loan and act.verb in ("float", "add")]
    ends = [act for act in acts if act is not loan and act not in floats]
    means = ""
    if loan:
        means = f"{loan.rest}{', partly through a corporation' * bool(floats)}"
        if not any(act.verb in _SPENDING for act in ends):
            ends, means = [*ends, loan._replace(rest=means)], ""
    # The deed for sale was the question put, so it comes first.
    ends.sort(key=lambda act: (act.kind not in ("buying", "auction"), by_weight(act.kind)))
    *first, last = [act.past if is_past else act.gerund for act in ends or [moving_on(line)]]
    if len(first) > _MOST_ACTS:
        first, last = first[:_MOST_ACTS], "more"
    text = f"{', '.join(first)} and {last}" if first else last
    return f"{text} (borrowing {means})" if means else text


def sentence(
    contrast: Contrast, better: float, played: float, repeats: int = 0, is_clear: bool = True
) -> str:
    """Return a decision's sentence, given the share of wins after each line."""
    digits = 0 if abs(better - played) >= 0.02 else 1
    shares = [f"{share:.{digits}%}" for share in (better, played)]
    if better <= played or not is_clear:
        doubt = ", which could be chance" * (better > played)
        unproven = f"was not shown to be better: it won {shares[0]} against {shares[1]}"
        return f"{contrast.played}. {contrast.better} {unproven}{doubt}."
    again = f" The same chance was missed {_times(repeats)}." if repeats else ""
    wins = f"wins {shares[0]} rather than {shares[1]}"
    return f"{contrast.played}. {contrast.better} {wins}.{again}"


def _times(repeats: int) -> str:
    return "once more" if repeats == 1 else f"{repeats} more times"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
