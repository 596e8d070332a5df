"""What exchanges would do for each side at every price, by the champion's own value network."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from arena import View
from arena.analysis.win_model.board_tables import Floats
from bots.reference.learned.deals.exchanges import Exchange
from bots.reference.learned.judge import Judge, chance_of
from bots.reference.learned.positions import Change
from bots.reference.learned.reading import seat_index

LEAST_GAIN: Final = 0.03  # in log-odds; a smaller one may be the network's error
ROOM: Final = 0.02  # in log-odds, that a price which it names is better than its least
FAIR_PARTS: Final = (0.6, 0.9)  # of the rival's gain in chances, that it must gain itself
MOST_ASKED: Final = 6.0  # average deeds over book value
MOST_PAID: Final = 8.0
LOWEST_BID: Final = 0.75  # of book value, in cash alone
HAGGLING_CUES: Final = 5  # the first of the cues; they tell of this turn's earlier offers
CUES: Final = 21

# The network judges a few prices, and a cubic through them gives the rest.
_JUDGED: Final = np.array([0.0, 0.3, 0.7, 1.0])
_PRICED: Final = np.linspace(0, 1, 41)
_THROUGH: Final = (np.vander(_PRICED, 4) @ np.linalg.inv(np.vander(_JUDGED))).astype(np.float32)


class Prices(NamedTuple):
    """Exchanges that suit the seat at some price. Arrays are by exchange and rising price."""

    exchanges: list[Exchange]
    paid: Floats  # by the seat; negative if it is paid
    gain: Floats  # in its chance of winning; 0 where the price does not suit it
    cues: Floats  # what the acceptance network sees, along a last axis


def suits(
    judge: Judge, before: Floats, after: Floats, rival_before: Floats, rival_after: Floats
) -> Floats:
    """Return its gain in chances where a deal is good enough, and 0 elsewhere.

    Holding out for a fair part keeps a rival from buying everything at its least price. How large a
    part changes by the round, so that the least price cannot be looked up either.
    """
    least, most = FAIR_PARTS
    fair = least + (most - least) * judge.whim("fair part")
    gain = chance_of(after) - chance_of(before)
    rival_gain = chance_of(rival_after) - chance_of(rival_before)
    return np.where((after - before >= LEAST_GAIN) & (gain >= fair * rival_gain), gain, 0)


def price_range(view: View, exchange: Exchange, funds: float, unit: float) -> tuple[int, int, int]:
    """Return the least and the most that the seat could pay, and the book value that it gains."""
    _, theirs, given, got = exchange
    book = sum(map(view.book_value, got)) - sum(map(view.book_value, given))
    least = max(book - MOST_ASKED * unit, -view.cash_of(theirs)) if given else LOWEST_BID * book
    most = min(book + MOST_PAID * unit, funds) if got else book
    if 0 < view.options["round_limit"] <= view.round + 1:  # little but book value counts now
        most = min(most, book)
    return int(least), int(most), int(book)


def price(judge: Judge, exchanges: Sequence[Exchange], funds: float) -> Prices | None:
    """Judge the exchanges at all prices up to `funds`. Return None if none suits the seat."""
    view, me, unit = judge.view, judge.me, judge.board.unit
    slack = _slack_in_worth(view)
    kept, ranges = [], []
    for exchange in exchanges:
        least, most, book = price_range(view, exchange, funds, unit)
        least = max(least, int(book - slack[exchange.theirs]) + 1)
        most = min(most, int(book + slack[exchange.mine]))
        if least <= most:
            kept.append(exchange)
            ranges.append((least, most, book))
    if not kept:
        return None
    low, high, books = np.array(ranges, dtype=np.float32).T[:, :, None]
    rivals = [seat_index(view.chairman_of(exchange.theirs)) for exchange in kept]
    changes = [Change()]
    for exchange, rival, prices in zip(kept, rivals, low + (high - low) * _JUDGED, strict=True):
        holders = [(judge.deed(tile), rival) for tile in exchange.given]
        holders += [(judge.deed(tile), me) for tile in exchange.got]
        changes.append(Change(me, rival, prices.tolist(), holders))
    positions, parts = judge.after(changes)
    odds = judge.log_odds(positions, parts).T
    now, then = odds[0], odds[1:].reshape(len(kept), len(_JUDGED), -1)
    after = then[:, :, me] @ _THROUGH.T
    rival_before = now[rivals, None]
    rival_after = then[np.arange(len(kept)), :, rivals] @ _THROUGH.T
    gain = suits(judge, now[me], after - ROOM, rival_before, rival_after)
    good = np.flatnonzero(gain.any(axis=1))
    if not len(good):
        return None
    paid = np.floor(low + (high - low) * _PRICED)
    mine = chance_of(after) - chance_of(now[me])
    theirs = chance_of(rival_after) - chance_of(rival_before)
    by_price = [
        np.arcsinh(3 * (rival_after - rival_before)),
        np.arcsinh(20 * theirs),
        np.arcsinh(3 * (after - now[me])),
        np.arcsinh((paid - books) / unit),
        (paid - books) / (4 * unit),
        np.arcsinh(paid / unit),
        2 * (theirs - mine) / (np.abs(theirs) + np.abs(mine) + 0.002),
    ]
    cues = np.zeros((len(good), len(_PRICED), CUES), dtype=np.float32)
    by_deeds = HAGGLING_CUES + len(by_price)
    cues[..., HAGGLING_CUES:by_deeds] = np.stack(by_price, axis=2)[good]
    cues[..., by_deeds:] = _cues_of_deeds(judge, parts[:, :, :: len(_JUDGED)], rivals)[good, None]
    chosen = [kept[row] for row in good]
    return Prices(chosen, paid[good], gain[good], cues)


def _slack_in_worth(view: View) -> dict[str, float]:
    """Return how much worth each party may lose by a deal: a borrower's must stay above zero.

    The seat's own count as borrowers, since they may have to borrow the price.
    """

    def slack(party: str) -> float:
        borrows = view.debt_of(party) or view.chairman_of(party) == view.seat
        return max(0.0, view.net_worth(party)) if borrows else 1e9

    found = {seat: slack(seat) for seat in (view.seat, *view.rival_seats)}
    for corp in view.corporations:
        found[corp.ticker] = min(slack(corp.ticker), found.get(corp.chairman or "", 0.0))
    return found


def _cues_of_deeds(judge: Judge, parts: Floats, rivals: list[int]) -> Floats:
    """Return, by exchange, the groups that each side wins and loses, and the rival's means.

    `parts` are those of the position now, and then after each exchange.
    """
    board, now = judge.board, judge.position.arrays
    held = board.members @ parts.transpose(2, 0, 1) / board.sizes[:, None]  # position, group, seat
    power = 5 * board.power[0]
    rows = np.arange(1, len(rivals) + 1)
    mine = held[rows, :, judge.me] ** 4 - held[0, :, judge.me] ** 4
    theirs = held[rows, :, rivals] ** 4 - held[0, :, rivals] ** 4
    funds = now.balance[:, 0] / 4
    same = np.ones(len(rivals))
    columns = [np.maximum(side, 0) @ power for side in (mine, -mine, theirs, -theirs)]
    columns += [funds[rivals], funds[judge.me] * same, np.log(now.solvent.sum() - 1) * same]
    columns += [min(judge.view.round, 30) / 10 * same]
    cues: Floats = np.arcsinh(np.stack([*columns, same], axis=1))
    return cues
