"""The win model's log loss and calibration on unseen games, beside net-worth share alone."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

from arena.analysis.intervals import quantile
from arena.analysis.win_model.features import features
from arena.analysis.win_model.network import WEIGHTS, load_network
from arena.analysis.win_model.positions import SOLVENT
from benchmarks.win_model.self_play import SampledGame, samples

Forecasts = list[NDArray[np.float64]]  # for each game: position, seat
_LEAST_WORTH = 100  # cents; a solvent seat worth nothing still has a chance
_FLOOR = 1e-3  # no forecast is charged for more than ruling the winner out at 1,000 to 1
_BANDS = np.array([0, 0.05, 0.15, 0.25, 0.35, 0.5, 0.65, 0.8, 0.95, 1])


def worth_shares(games: Sequence[SampledGame], exponent: float) -> Forecasts:
    """Return the forecasts of a baseline: each seat's share of net worth, raised to a power."""
    found = []
    for game in games:
        worths = np.maximum(game.worths, _LEAST_WORTH) * game.arrays.seats[..., SOLVENT]
        weights = worths.astype(np.float64) ** exponent
        found.append(weights / weights.sum(axis=1, keepdims=True))
    return found


def log_losses(games: Sequence[SampledGame], forecasts: Forecasts) -> NDArray[np.float64]:
    """Return the log loss of each game, so that a long game counts no more than a short one."""
    pairs = zip(games, forecasts, strict=True)
    return np.array([-(np.log(np.maximum(said, _FLOOR)) @ g.result).mean() for g, said in pairs])


def best_exponent(games: Sequence[SampledGame]) -> float:
    """Return the exponent that gives `worth_shares` its least log loss."""

    def loss(exponent: float) -> float:
        return float(log_losses(games, worth_shares(games, exponent)).mean())

    return float(minimize_scalar(loss, bounds=(0.1, 12), options={"xatol": 0.02}).x)


def calibration(games: Sequence[SampledGame], forecasts: Forecasts) -> tuple[list[str], float]:
    """Return what was forecast and what came true in each band, and the mean gap between them."""
    columns = []
    for game, forecast in zip(games, forecasts, strict=True):
        parts = np.broadcast_arrays(forecast, np.array(game.result), 1 / len(forecast))
        columns.append(np.array(parts)[:, game.arrays.seats[..., SOLVENT] > 0])
    said, won, weight = np.concatenate(columns, axis=1)
    band = np.digitize(said, _BANDS[1:-1])
    mass, says, wins = (
        np.bincount(band, weight * values, len(_BANDS) - 1) for values in (1, said, won)
    )
    cells = [
        f"{s / m:.1%} / {w / m:.1%}" if m else "" for m, s, w in zip(mass, says, wins, strict=True)
    ]
    return cells, float(np.abs(says - wins).sum() / mass.sum())


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def _print_losses(games: Sequence[SampledGame], model: Forecasts) -> None:
    _row("Games", "Number", "Model", "Worth share", "Best exponent", "Model's lead over that")
    _row(*["---"] * 6)
    for name in ("all", *sorted({game.game for game in games})):
        picked = [n for n, game in enumerate(games) if name in ("all", game.game)]
        some = [games[n] for n in picked]
        exponent = best_exponent(some)
        ours = log_losses(some, [model[n] for n in picked])
        plain, tuned = (log_losses(some, worth_shares(some, power)) for power in (1, exponent))
        lead = tuned - ours
        margin = quantile(len(some) - 1) * lead.std(ddof=1) / len(some) ** 0.5
        losses = f"{ours.mean():.3f}", f"{plain.mean():.3f}", f"{tuned.mean():.3f} ({exponent:.1f})"
        _row(name, len(some), *losses, f"{lead.mean():.3f} ± {margin:.3f}")


def _print_calibration(games: Sequence[SampledGame], model: Forecasts) -> None:
    rivals = [worth_shares(games, exponent) for exponent in (1, best_exponent(games))]
    cells, gaps = zip(*[calibration(games, said) for said in (model, *rivals)], strict=True)
    _row("Said / came true", "Model", "Worth share", "Best exponent")
    _row(*["---"] * 4)
    for low, high, *row in zip(_BANDS[:-1], _BANDS[1:], *cells, strict=True):
        _row(f"{low:.0%} to {high:.0%}", *row)
    _row("Mean gap", *[f"{gap:.1%}" for gap in gaps])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000)
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps played games")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    games = samples("unseen", args.games, explore=False, cache=args.cache)
    network = load_network(args.weights)
    model = [
        network.chances(features(g.board_tables, g.arrays)[1]).astype(np.float64) for g in games
    ]
    _print_losses(games, model)
    print()
    _print_calibration(games, model)


if __name__ == "__main__":
    main()
