"""Play traders, passive players and sleepers against each other, and fit the luck model."""

import argparse
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from arena.analysis.luck_model.features import luck_features
from arena.analysis.luck_model.likely_trades import LIKELY_FEATURES, after_likely_trades
from arena.analysis.luck_model.model import WEIGHTS, LuckModel
from arena.analysis.luck_model.possible_trades import PossibleTrades
from arena.analysis.win_model.network import WEIGHTS as WIN_WEIGHTS
from arena.analysis.win_model.network import Network, load_network
from benchmarks.win_model.luck_games import LuckBlock, luck_block
from benchmarks.win_model.luck_learning import learn_luck, styles_of, widened
from benchmarks.win_model.self_play import BLOCK
from benchmarks.win_model.trade_learning import learn_trades, trade_examples
from bots.reference import REFERENCE

TRADE_EPOCHS, EPOCHS = 4, 2


def fit(blocks: Sequence[LuckBlock], start: Network) -> tuple[LuckModel, list[str]]:
    """Fit the network that foresees trades, then the one that reads it. Name the features too."""
    rng = np.random.default_rng(0)
    features, examples = [], []
    for block in blocks:
        positions = block.positions()
        names, values = luck_features(positions)
        features.append(values.astype(np.float16))
        examples.append(trade_examples(block.games, positions, rng))
    trades = learn_trades(examples, features, TRADE_EPOCHS, rng)
    for number, block in enumerate(blocks):
        values = after_likely_trades(block.positions(), features[number].astype(np.float32), trades)
        features[number] = values.astype(np.float16)
    names += LIKELY_FEATURES
    featured = [(block.games, values) for block, values in zip(blocks, features, strict=True)]
    model = learn_luck(featured, names, widened(start, len(names), rng), EPOCHS, rng)
    styles = styles_of([game for block in blocks for game in block.games])
    known = {bot: style for bot, style in styles.items() if bot in REFERENCE}
    known |= {"champion": known["planner"]} if "planner" in known else {}  # too slow to learn from
    names += PossibleTrades(positions).features()[0]
    return model._replace(known=known, trades=trades), names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30_000)
    parser.add_argument("--seed", default="fit luck")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps played games")
    parser.add_argument("--start", type=Path, default=WIN_WEIGHTS, help="or a luck model's weights")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    count, console = -(-args.games // BLOCK), Console(stderr=True)
    with ProcessPoolExecutor() as pool:
        played = pool.map(partial(luck_block, args.seed, cache=args.cache), range(count))
        blocks = list(track(played, "Playing", count, console=console))
    with console.status(f"Fitting {sum(len(block.drawing) for block in blocks):,} positions"):
        model, names = fit(blocks, load_network(args.start))
    model.save(args.out, names)
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    main()
