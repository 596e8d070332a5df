"""Temporal-difference learning for the win network, by Adam."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from arena.analysis.win_model.board_tables import Floats
from arena.analysis.win_model.features import features
from arena.analysis.win_model.network import Network, solvency
from benchmarks.win_model.self_play import SampledGame

WIDTHS = (96, 48)
BATCH = 512
RATE = 3e-3
DECAY = 0.03
# How much of a position's target is the next one's target, and not the network's view of it. A
# game has one result, so leaning on the network's later views takes far fewer games.
TRACE = 0.7


class Targets:
    """What each position of some games should be worth. At first that is its game's result."""

    def __init__(self, results: Sequence[Sequence[float]], lengths: Sequence[int]) -> None:
        self.values = np.repeat(np.array(results, dtype=np.float32), lengths, axis=0)
        self.interrupted = np.zeros(len(self.values), dtype=bool)  # what follows is no guide
        to_end = np.repeat(np.cumsum(lengths), lengths) - np.arange(len(self.values)) - 1
        order = np.argsort(to_end, kind="stable")
        self._by_distance = np.split(order, np.cumsum(np.bincount(to_end))[:-1])

    def update(self, estimates: Floats, trace: float) -> None:
        """Set the TD targets from a network's estimates, working back from each result."""
        values = self.values
        for rows in self._by_distance[1:]:
            later = trace * values[rows + 1] + (1 - trace) * estimates[rows + 1]
            values[rows] = np.where(self.interrupted[rows, None], estimates[rows], later)


class Adam:
    """Moves weights in place, by Adam with weight decay."""

    def __init__(self, weights: Sequence[Floats]) -> None:
        self._state = [(each, np.zeros_like(each), np.zeros_like(each)) for each in weights]
        self._steps = 0

    def step(
        self, grads: Sequence[Floats], rate: float, paces: Sequence[Floats | float] = ()
    ) -> None:
        """Take one step. `paces` multiply the rate, for each array or for each of its weights."""
        self._steps += 1
        rate *= math.sqrt(1 - 0.999**self._steps) / (1 - 0.9**self._steps)
        steps = zip(self._state, grads, paces or [1.0] * len(grads), strict=True)
        for (weights, momentum, square), grad, pace in steps:
            momentum += 0.1 * (grad - momentum)
            square += 0.001 * (grad * grad + 1e-16 - square)
            weights -= rate * pace * (momentum / np.sqrt(square) + DECAY * weights)


class TrainingSet:
    """The features and targets of all sampled games with one number of seats, end to end."""

    def __init__(self, samples: Sequence[SampledGame]) -> None:
        parts = []
        for sample in samples:
            self.names, values = features(sample.board_tables, sample.arrays)
            parts.append(values.astype(np.float16))
        self.features = np.concatenate(parts)
        lengths = [len(part) for part in parts]
        self._targets = Targets([sample.result for sample in samples], lengths)
        self.targets = self._targets.values
        for sample, first in zip(samples, np.cumsum(lengths) - lengths, strict=True):
            self._targets.interrupted[[first + place for place in sample.interruptions]] = True

    def chances(self, network: Network) -> Floats:
        pieces = np.array_split(self.features, len(self.features) // 512 + 1)
        return np.concatenate([network.chances(piece.astype(np.float32)) for piece in pieces])

    def update_targets(self, network: Network, trace: float) -> None:
        """Set each position's TD target, working back from its game's result."""
        self._targets.update(self.chances(network), trace)


def training_sets_of(samples: Sequence[SampledGame]) -> list[TrainingSet]:
    """Return one TrainingSet for each number of seats."""
    sizes = sorted({len(sample.result) for sample in samples})
    return [TrainingSet([s for s in samples if len(s.result) == size]) for size in sizes]


def learn(
    training_sets: Sequence[TrainingSet], epochs: int, seed: int = 0, trace: float = TRACE
) -> Iterator[Network]:
    """Train a new network, and yield it after each epoch."""
    rng = np.random.default_rng(seed)
    seats = np.concatenate([_solvent_seats(training_set) for training_set in training_sets])
    mean, scale = seats.mean(axis=0), 1 / np.maximum(seats.std(axis=0), 0.2)
    network = untrained(len(mean), rng)
    adam = Adam(network)
    for epoch in range(epochs):
        batches = [
            (training_set, rows)
            for training_set in training_sets
            for rows in _batches(training_set, rng)
        ]
        for done, pick in enumerate(rng.permutation(len(batches))):
            training_set, rows = batches[pick]
            values = training_set.features[rows].astype(np.float32)
            grads = gradient(
                network, (values - mean) * scale, solvency(values), training_set.targets[rows]
            )
            adam.step(grads, RATE * (1 - (epoch + done / len(batches)) / epochs))
        plain = for_raw_features(network, mean, scale)
        yield plain
        if epoch < epochs - 1:
            for training_set in training_sets:
                training_set.update_targets(plain, trace)


def untrained(inputs: int, rng: Generator, widths: tuple[int, int] = WIDTHS) -> Network:
    """Return a network with random weights."""
    first, second = widths
    shapes = [(inputs, first), (first,), (2 * first, second), (second,), (second,), (inputs,)]
    spreads = [inputs**-0.5, 0, (2 * first) ** -0.5, 0, 0.05, 0]
    drawn = [rng.normal(0, spread, shape) for spread, shape in zip(spreads, shapes, strict=True)]
    return Network(*[weights.astype(np.float32) for weights in drawn])


def gradient(network: Network, inputs: Floats, solvent: Floats, targets: Floats) -> Network:
    """Return the gradient of the cross-entropy, averaged over a full batch."""
    run = network.run(inputs, solvent)
    width = run.first_layer.shape[2]
    scores = ((run.chances - targets) * solvent).reshape(-1) / BATCH
    second_grad = scores[:, None] * network.score * (_flat(run.second_layer) > 0)
    joined_grad = (second_grad @ network.judge.T).reshape(run.with_rivals.shape)
    by_rivals = run.pooling.transpose(0, 2, 1) @ joined_grad[..., width:]
    first_grad = _flat((joined_grad[..., :width] + by_rivals) * (run.first_layer > 0))
    return Network(
        see=_flat(inputs).T @ first_grad,
        see_bias=first_grad.sum(axis=0),
        judge=_flat(run.with_rivals).T @ second_grad,
        judge_bias=second_grad.sum(axis=0),
        score=scores @ _flat(run.second_layer),
        shortcut=scores @ _flat(inputs),
    )


def _flat(values: Floats) -> Floats:
    return values.reshape(-1, values.shape[2])


def _solvent_seats(training_set: TrainingSet) -> Floats:
    some = training_set.features[::16].astype(np.float32)
    seats: Floats = some[solvency(some) > 0]
    return seats


def _batches(training_set: TrainingSet, rng: Generator) -> list[np.ndarray]:
    count = len(training_set.features)
    return np.array_split(rng.permutation(count), count // BATCH + 1)


def for_raw_features(network: Network, mean: Floats, scale: Floats) -> Network:
    """Fold the standardising into the weights. The shortcut's offset is the same for all seats."""
    see = network.see * scale[:, None]
    return Network(*[weights.copy() for weights in network])._replace(
        see=see, see_bias=network.see_bias - mean @ see, shortcut=network.shortcut * scale
    )
