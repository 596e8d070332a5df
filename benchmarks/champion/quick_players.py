"""How the seats of the simplified game trade and build: by the value network, each in its style."""

import numpy as np

from arena.analysis.win_model.board_tables import Floats
from benchmarks.champion.quick_games import QuickGames
from bots.reference.learned.features import ROLLS_PER_TURN, features
from bots.reference.learned.positions import Ints, Positions
from bots.reference.learned.weights import Value

TRIED = 2  # exchanges in a turn, each at two prices
MOST_ASKED, MOST_PAID = 4.0, 6.0  # average deeds beyond book value
LEAST_GAIN = 0.03  # of the chance of winning times the chance of losing
SPENT = np.array([0, 0.3, 0.6, 1], dtype=np.float32)  # the parts of a budget that a builder tries
# How often a move is made at random, so that it learns the worth of what it would not do.
RANDOM_DEALS, RANDOM_BUILDING = 0.012, 0.06
PIECE = 768  # positions; more would fall out of the processor's cache


def judged(games: QuickGames, value: Value, positions: Positions) -> tuple[Floats, Floats]:
    """Return the features of these positions, and each seat's chance in them."""
    inputs, chances = [], []
    for first in range(0, max(1, len(positions.mover)), PIECE):
        piece = positions.pick(slice(first, first + PIECE))
        inputs.append(features(games.board, piece)[1])
        chances.append(value.run(inputs[-1], piece.solvent).chances)
    return np.concatenate(inputs, axis=2), np.concatenate(chances, axis=1)


def trade(games: QuickGames, value: Value, chances: Floats) -> tuple[Ints, Floats, Ints]:
    """Let each mover make one deal, at a price that splits the gain as the two styles would.

    Return the games with a deal, their features after it, and the games where it was at random.
    """
    now, rng, count = games.positions, games.rng, len(games.all)
    forced = rng.random(count) < RANDOM_DEALS
    looks = forced | (rng.random(count) < games.style("offers", now.mover, games.all))
    which, rival, holder = _exchanges(games, np.flatnonzero(looks))
    seat, forced, rows = now.mover[which], forced[which], np.arange(len(which))
    low, high = _price_range(games, which, rival, holder)

    def after(rows: Ints, price: Floats) -> tuple[Positions, Floats, Floats, Floats]:
        dealt = now.pick(which[rows])._replace(holder=holder[:, rows])
        at, sides = np.arange(len(rows)), (seat[rows], rival[rows])
        dealt.balance[sides[0], at] -= price
        dealt.balance[sides[1], at] += price
        inputs, then = judged(games, value, dealt)
        mine, theirs = (then[side, at] - chances[side, which[rows]] for side in sides)
        return dealt, inputs, mine, theirs

    mine, theirs = (
        gain.reshape(2, -1) for gain in after(np.tile(rows, 2), np.concatenate([low, high]))[2:]
    )
    keeps = games.style("keeps", rival, which)
    part = (keeps + np.maximum(keeps, 0.7 - games.style("keeps", seat, which))) / 2
    part += rng.normal(0, 0.15, len(rows))
    excess = theirs - part * (mine + theirs)
    point = np.clip(-excess[0] / np.maximum(excess[1] - excess[0], 1e-6), 0, 1)
    point = np.where(forced, rng.random(len(rows)), point)
    gain = np.where(forced, 1, mine[0] + point * (mine[1] - mine[0]))
    willing = forced | (rng.random(len(rows)) < games.style("accepts", rival, which))
    fair = theirs[0] + point * (theirs[1] - theirs[0]) > (part - 0.2) * gain
    order = np.argsort(-gain, kind="stable")
    order = order[(willing & (low <= high) & (gain > 0) & (fair | forced))[order]]
    best = order[np.unique(which[order], return_index=True)[1]]

    price = (low + point * (high - low)).astype(np.float32)[best]
    dealt, inputs, mine, theirs = after(best, price)
    own = chances[seat[best], which[best]]
    agreed = (mine > LEAST_GAIN * own * (1 - own)) & (theirs > (part[best] - 0.2) * mine)
    agreed |= forced[best]
    done = which[best][agreed]
    now.holder[:, done], now.balance[:, done] = dealt.holder[:, agreed], dealt.balance[:, agreed]
    return done, inputs[:, :, agreed], which[best][forced[best]]


def _exchanges(games: QuickGames, which: Ints) -> tuple[Ints, Ints, Ints]:
    """Draw exchanges, the likelier the nearer they bring groups together.

    Return for each its game, the rival, and who would hold each deed.
    """
    now, board, rng = games.positions, games.board, games.rng
    seats, sizes = np.arange(len(now.solvent))[:, None], board.sizes[:, None, None]
    holds = (now.holder[:, None, which] == seats).astype(np.float32)
    held = np.tensordot(board.members, holds, 1)
    held *= (board.members @ now.level[:, which].astype(np.float32) == 0)[:, None]
    mine = held[:, now.mover[which], np.arange(len(which))][:, None]
    promise = ((mine + held) / sizes) ** 2
    promise *= promise * promise * board.power[1, :, None, None] * (held > 0)
    promise *= seats != now.mover[which]
    wanted = promise * np.where(mine > 0, 1, 0.05).astype(np.float32)
    wanted = wanted.reshape(wanted.shape[0] * wanted.shape[1], -1)
    # Where little is to be had it seldom looks, which saves time.
    keen = wanted.max(axis=0) > rng.random(len(which)) * 0.25 * board.power[1].mean()
    rows = np.flatnonzero(keen).repeat(TRIED)
    got, rival = np.divmod(_drawn(games, wanted[:, rows]), len(seats))
    spared = (promise * (mine > 0))[:, rival, rows]
    spared[got, np.arange(len(rows))] = 0.4 * board.power[1].mean()  # stands for giving nothing
    given, which = _drawn(games, spared), which[rows]
    holder, seat, groups = now.holder[:, which], now.mover[which], board.group_of[:, None]
    gives = (groups == given) & (given != got) & (holder == seat)
    holder = np.where(gives, rival, np.where((groups == got) & (holder == rival), seat, holder))
    return which, rival, holder.astype(np.int16)


def _drawn(games: QuickGames, weights: Floats) -> Ints:
    """Return a row for each column, drawn by these weights."""
    totals = weights.cumsum(axis=0)
    rows: Ints = (totals < totals[-1] * games.rng.random(weights.shape[1])).sum(axis=0)
    return rows


def _price_range(
    games: QuickGames, which: Ints, rival: Ints, holder: Ints
) -> tuple[Floats, Floats]:
    """Return the least and the most that the movers could pay for these exchanges."""
    now, price = games.positions, games.board.price
    seat, before = now.mover[which], now.holder[:, which]
    given = price @ ((before == seat) & (holder != seat))
    book = price @ ((before == rival) & (holder != rival)) - given
    cash = np.maximum(now.balance[rival, which], 0) + 0.5
    low = np.where(given > 0, np.maximum(book - MOST_ASKED, -cash), book)
    funds = (
        games.means(seat, which).funds if games.board.building_credit else now.balance[seat, which]
    )
    worth = games.worth(which)[seat, np.arange(len(which))]
    return low, np.minimum(book + np.clip(worth, 0, MOST_PAID), np.maximum(funds, 0))


def build(games: QuickGames, value: Value) -> Ints:
    """Let each mover build. Return the games where it did so at random."""
    now, board, rng = games.positions, games.board, games.rng
    holds = now.holder == now.mover
    together = (board.members @ holds.astype(np.float32))[board.group_of]
    sites = holds & (together >= board.needed) & (now.level < games.steps_on.sum(axis=1)[:, None])
    which = np.flatnonzero(sites.any(axis=0))
    seat, deeds = now.mover[which], games.step_deed
    judges = games.style("judges_building", seat, which) > 0
    rolls = ROLLS_PER_TURN * (now.solvent[:, which].sum(axis=0) - 1)
    hurdle = np.where(judges, 0.3, 1.5 if board.building_credit else 0) * board.rate
    steps = sites[:, which][deeds] & (now.level[:, which][deeds] <= games.step_level)
    steps &= games.step_payoff * rolls > hurdle
    totals = (steps * games.step_cost).cumsum(axis=0)
    means = games.means(seat, which)
    funds = means.funds - np.where(judges, 0, rng.uniform(0, 2, len(which)))
    budget = funds / max(1 - board.building_credit, 0.2)
    budget = np.minimum(budget, totals[-1]) + 1e-3

    def after(rows: Ints, part: Floats) -> Positions:
        taken = steps[:, rows] & (totals[:, rows] <= budget[rows] * part)
        built = now.pick(which[rows])
        built.level[:] += (games.steps_on @ taken.astype(np.float32)).astype(np.int16)
        builders, cost = (seat[rows], np.arange(len(rows))), games.step_cost[:, 0] @ taken
        built.balance[builders] -= cost
        lines = built.lines[builders]
        built.leeway[builders] -= board.credit_forgone(means.own_credit[rows], lines, cost)
        return built

    can = (steps & (totals <= budget)).any(axis=0)
    part = np.ones(len(which), dtype=np.float32)
    rows = np.flatnonzero(can & judges)
    tried = after(np.tile(rows, len(SPENT)), SPENT.repeat(len(rows))).after_turn()
    chances = judged(games, value, tried)[1].reshape(len(now.solvent), len(SPENT), len(rows))
    part[rows] = SPENT[chances[seat[rows], :, np.arange(len(rows))].argmax(axis=1)]
    at_random = can & (rng.random(len(which)) < RANDOM_BUILDING)
    part[at_random] = rng.uniform(-0.3, 1.3, at_random.sum()).clip(0, 1)
    rows = np.flatnonzero(can)
    built = after(rows, part[rows])
    for name in ("level", "balance", "leeway"):
        getattr(now, name)[:, which[rows]] = getattr(built, name)
    return which.compress(at_random)
