"""Works out where each tile is drawn. The result is stored with a game, so the page need not."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Final, NamedTuple

from arena.engine.model.money import split

SHAPES: Final = ("square", "rectangle", "ring", "rings", "squares", "free")
CELL: Final = 160  # the side of a tile placed by hand, and the unit of its x and y
_WIDTH: Final = 100  # the narrowest tile
_DEPTH: Final = 175
_NESTED_DEPTH: Final = 200  # two tiles wide, so that the middles of nested sides line up
_LEAST_CENTRE: Final = 500
_RING_GAP: Final = 14
_SEAM: Final = 90  # the opening where a walk passes from ring to ring
_MARGIN: Final = 10

Point = tuple[float, float]


class Frame(NamedTuple):
    """A tile's centre and size. It is turned clockwise by `angle`, its top to the middle."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0
    radius: float = 0  # above zero, the tile is bent along a circle that passes through its centre

    def corners(self, inset: float = 0) -> list[Point]:
        across, down = self.width / 2 - inset, self.height / 2 - inset
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        turned = [_turn(a * across, b * down, self.angle) for a, b in signs]
        return [(self.x + x, self.y + y) for x, y in turned]


@dataclass(slots=True)
class Drawing:
    """A board's geometry: a frame for each tile, and what lies between them."""

    frames: list[Frame]
    centre: Frame | None = None  # the space left for dice and cards
    links: list[tuple[Point, Point]] = field(default_factory=list)  # steps between tiles apart
    dividers: list[Frame] = field(default_factory=list)  # boxes between tracks that touch


def squares(counts: list[int], aspect: float = 1) -> Drawing:
    """Lay out nested four-sided tracks, outermost first, each clockwise from its bottom right."""
    depth = _DEPTH if len(counts) == 1 else _NESTED_DEPTH
    weights = [round(100 * aspect), 100] * 2
    sides = [split(count - 4, weights) for count in counts]
    width = height = float(_LEAST_CENTRE)
    for side in reversed(sides):
        width = max(width, _WIDTH * max(side[0], side[2])) + 2 * depth
        height = max(height, _WIDTH * max(side[1], side[3])) + 2 * depth
    width = max(width, (height - 2 * depth) * aspect + 2 * depth) if aspect > 1 else width
    if aspect == 1:
        width = height = max(width, height)
    frames, holes = [], []
    for side in sides:
        width, height = width - 2 * depth, height - 2 * depth
        holes.append(Frame(0, 0, width, height))
        for quarter, count in enumerate(side):
            along, out = (height, width) if quarter % 2 else (width, height)
            spots = [((along + depth) / 2, float(depth))]
            spots += [(along / 2 - (i + 0.5) * along / count, along / count) for i in range(count)]
            for x, size in spots:
                middle = _turn(x, (out + depth) / 2, 90 * quarter)
                frames.append(Frame(*middle, size, depth, 90 * quarter))
    return Drawing(frames, holes[-1], dividers=holes[:-1])


def rings(counts: list[int], one_walk: bool) -> Drawing:
    """Lay out concentric tracks, outermost first, each clockwise from the bottom.

    With `one_walk` they are a single loop, which passes from ring to ring.
    """
    seam = _SEAM if one_walk and len(counts) > 1 else 0
    depth = _DEPTH if len(counts) == 1 else _NESTED_DEPTH
    step = depth + _RING_GAP
    hole = max(
        _LEAST_CENTRE * 0.6,
        *((n * _WIDTH + seam) / math.tau - step * i for i, n in enumerate(reversed(counts))),
    )
    frames, entries, exits = [], [], []
    for ring, count in enumerate(counts):
        radius = hole + depth / 2 + step * (len(counts) - 1 - ring)
        gap = math.degrees(seam / radius)
        sweep = (360 - gap) / count
        for i in range(count):
            angle = (gap + sweep) / 2 + i * sweep if seam else i * sweep
            width = math.radians(sweep) * radius
            frames.append(Frame(*_turn(0, radius, angle), width, depth, angle, radius))
        entries.append(_turn(0, radius, gap / 2))
        exits.append(_turn(0, radius, -gap / 2))
    links = list(zip(exits, entries[1:] + entries[:1], strict=True)) if seam else []
    return Drawing(frames, Frame(0, 0, hole * 1.45, hole * 1.45), links)


def open_middle(frames: list[Frame]) -> Frame:
    """Return the free square in the middle of tiles placed by hand, or else a strip below them."""
    left, top, right, bottom = _bounds(frames)
    x, y = (left + right) / 2, (top + bottom) / 2
    side = 2 * min(max(abs(f.x - x), abs(f.y - y)) - max(f.width, f.height) / 2 for f in frames)
    if side >= 2 * CELL:
        return Frame(x, y, side, side)
    return Frame(x, bottom + CELL + _MARGIN, right - left, 2 * CELL)


def overlaps(frames: list[Frame], placed: set[int]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of frames that overlap, of which at least one was placed by hand."""
    if not placed:
        return
    for (i, one), (j, other) in combinations(enumerate(frames), 2):
        reach = (one.width + one.height + other.width + other.height) / 2
        near = (i in placed or j in placed) and math.dist(one[:2], other[:2]) < reach
        if near and not _apart(one, other) and not _apart(other, one):
            yield i, j


def view_box(frames: list[Frame]) -> list[float]:
    """Return the SVG viewBox that holds all the frames, with a margin."""
    left, top, right, bottom = _bounds(frames)
    return [left - _MARGIN, top - _MARGIN, right - left + 2 * _MARGIN, bottom - top + 2 * _MARGIN]


def _bounds(frames: list[Frame]) -> tuple[float, float, float, float]:
    points = [point for frame in frames if not frame.radius for point in frame.corners()]
    if rim := max(frame.radius + frame.height / 2 if frame.radius else 0 for frame in frames):
        points += [(-rim, -rim), (rim, rim)]
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _apart(one: Frame, other: Frame) -> bool:
    """Return whether all of `other` lies beyond one edge of `one`. Touching is no overlap."""
    seen = [_turn(x - one.x, y - one.y, -one.angle) for x, y in other.corners(inset=1)]
    return any(
        all(sign * point[axis] >= size / 2 for point in seen)
        for axis, size in enumerate((one.width, one.height))
        for sign in (-1, 1)
    )


def _turn(x: float, y: float, degrees: float) -> Point:
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos
