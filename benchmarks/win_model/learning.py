"""Temporal-difference learning for the win network, by Adam."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from arena.analysis.win_model.board_tables import Floats
from arena.analysis.win_model.features import features
from arena.analysis.win_model.network import Network, solvency
from benchmarks.win_model.self_play import Sample

WIDTHS = (96, 48)
BATCH = 512
RATE = 3e-3
DECAY = 0.03
# How much of a position's target is the next one's target, and not the network's view of it. A
# game has one result, so leaning on the network's later views takes far fewer games.
TRACE = 0.7


class Lesson:
    """All the sampled positions of games with one number of seats, end to end."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        parts = []
        for sample in samples:
            self.names, values = features(sample.board_tables, sample.reading)
            parts.append(values.astype(np.float16))
        self.features = np.concatenate(parts)
        lengths = [len(part) for part in parts]
        ends = np.cumsum(lengths)
        results = np.array([sample.result for sample in samples], dtype=np.float32)
        self.targets = np.repeat(results, lengths, axis=0)
        self._breaks = np.zeros(len(self.features), dtype=bool)
        for sample, first in zip(samples, ends - lengths, strict=True):
            self._breaks[[first + position for position in sample.breaks]] = True
        to_end = np.repeat(ends, lengths) - np.arange(len(self.features)) - 1
        order = np.argsort(to_end, kind="stable")
        self._by_distance = np.split(order, np.cumsum(np.bincount(to_end))[:-1])

    def chances(self, network: Network) -> Floats:
        pieces = np.array_split(self.features, len(self.features) // 512 + 1)
        return np.concatenate([network.chances(piece.astype(np.float32)) for piece in pieces])

    def aim(self, network: Network, trace: float) -> None:
        """Work back from each game's result."""
        views, targets = self.chances(network), self.targets
        for rows in self._by_distance[1:]:
            later = trace * targets[rows + 1] + (1 - trace) * views[rows + 1]
            targets[rows] = np.where(self._breaks[rows, None], views[rows], later)


def lessons_of(samples: Sequence[Sample]) -> list[Lesson]:
    sizes = sorted({len(sample.result) for sample in samples})
    return [Lesson([s for s in samples if len(s.result) == size]) for size in sizes]


def learn(
    lessons: Sequence[Lesson], epochs: int, seed: int = 0, trace: float = TRACE
) -> Iterator[Network]:
    """The network after each pass over the lessons."""
    rng = np.random.default_rng(seed)
    seats = np.concatenate([_solvent_seats(lesson) for lesson in lessons])
    mean, scale = seats.mean(axis=0), 1 / np.maximum(seats.std(axis=0), 0.2)
    network = untrained(len(mean), rng)
    pace, jitter = ([np.zeros_like(weights) for weights in network] for _ in range(2))
    step = 0
    for epoch in range(epochs):
        batches = [(lesson, rows) for lesson in lessons for rows in _batches(lesson, rng)]
        for done, pick in enumerate(rng.permutation(len(batches))):
            lesson, rows = batches[pick]
            values = lesson.features[rows].astype(np.float32)
            slopes = gradient(
                network, (values - mean) * scale, solvency(values), lesson.targets[rows]
            )
            step += 1
            rate = RATE * (1 - (epoch + done / len(batches)) / epochs)
            rate *= math.sqrt(1 - 0.999**step) / (1 - 0.9**step)
            for weights, slope, moving, noise in zip(network, slopes, pace, jitter, strict=True):
                moving += 0.1 * (slope - moving)
                noise += 0.001 * (slope * slope + 1e-16 - noise)
                weights -= rate * (moving / np.sqrt(noise) + DECAY * weights)
        plain = _for_raw_features(network, mean, scale)
        yield plain
        if epoch < epochs - 1:
            for lesson in lessons:
                lesson.aim(plain, trace)


def untrained(inputs: int, rng: Generator) -> Network:
    first, second = WIDTHS
    shapes = [(inputs, first), (first,), (2 * first, second), (second,), (second,), (inputs,)]
    spreads = [inputs**-0.5, 0, (2 * first) ** -0.5, 0, 0.05, 0]
    drawn = [rng.normal(0, spread, shape) for spread, shape in zip(spreads, shapes, strict=True)]
    return Network(*[weights.astype(np.float32) for weights in drawn])


def gradient(network: Network, inputs: Floats, solvent: Floats, targets: Floats) -> Network:
    """Of the cross-entropy, averaged over a full batch."""
    run = network.run(inputs, solvent)
    width = run.seen.shape[2]
    scores = ((run.chances - targets) * solvent).reshape(-1) / BATCH
    judged = scores[:, None] * network.score * (_flat(run.judged) > 0)
    compared = (judged @ network.judge.T).reshape(run.compared.shape)
    by_rivals = run.pooling.transpose(0, 2, 1) @ compared[..., width:]
    seen = _flat((compared[..., :width] + by_rivals) * (run.seen > 0))
    return Network(
        see=_flat(inputs).T @ seen,
        see_bias=seen.sum(axis=0),
        judge=_flat(run.compared).T @ judged,
        judge_bias=judged.sum(axis=0),
        score=scores @ _flat(run.judged),
        shortcut=scores @ _flat(inputs),
    )


def _flat(values: Floats) -> Floats:
    return values.reshape(-1, values.shape[2])


def _solvent_seats(lesson: Lesson) -> Floats:
    some = lesson.features[::16].astype(np.float32)
    seats: Floats = some[solvency(some) > 0]
    return seats


def _batches(lesson: Lesson, rng: Generator) -> list[np.ndarray]:
    count = len(lesson.features)
    return np.array_split(rng.permutation(count), count // BATCH + 1)


def _for_raw_features(network: Network, mean: Floats, scale: Floats) -> Network:
    """Fold the standardising into the weights. The shortcut's offset is the same for all seats."""
    see = network.see * scale[:, None]
    return Network(*[weights.copy() for weights in network])._replace(
        see=see, see_bias=network.see_bias - mean @ see, shortcut=network.shortcut * scale
    )
