"""Dice and card draws, from a keyed counter that a test can script and an analysis enumerate."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import product
from typing import Any, Final

from arena.engine.model.definition import Json

Faces = tuple[Any, ...]  # numbers, or words such as "bus"


class Dice:
    """Every outcome of a throw, each with a whole-number weight."""

    def __init__(self, outcomes: Sequence[tuple[Faces, int]]) -> None:
        self.outcomes = list(outcomes)
        self.throws = [faces for faces, weight in outcomes for _ in range(weight)]
        self.distinct = self.outcomes

    @staticmethod
    def of(*dice: Sequence[Any]) -> "Dice":
        """Make fair dice, each given by its faces. No rule may tell two identical dice apart."""
        made = Dice([(faces, 1) for faces in product(*dice)])
        alike: dict[str, list[Faces]] = {}
        for faces in made.throws:
            key = sorted(f"{list(die)}{face}" for die, face in zip(dice, faces, strict=True))
            alike.setdefault(str(key), []).append(faces)
        made.distinct = [(same[0], len(same)) for same in alike.values()]
        return made


D6: Final = (1, 2, 3, 4, 5, 6)
TWO_DICE: Final = Dice.of(D6, D6)
_new_hash: Final = blake2b(digest_size=7).copy
_from_bytes: Final = int.from_bytes


class Chance:
    """The source of a game's rolls and draws.

    Result n of a stream is BLAKE2 of the seed, the stream and n, so it tells nothing of n + 1.

    `script` holds results to give first: throws under "dice", draws under their stream's name.
    """

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self.counts: dict[str, int] = {}
        self.script: dict[str, list[Any]] = {}

    def throw(self, stream: str, dice: Dice) -> Faces:
        """Throw the dice, using up one result of the stream."""
        if self.script and self.script.get("dice"):
            return tuple(self.script["dice"].pop(0))
        return dice.throws[self._next(stream) % len(dice.throws)]

    def draw(self, stream: str, pile: list[str]) -> str:
        """Pick one of the cards left, evenly, which is the same as drawing from a shuffled pile."""
        if self.script and self.script.get(stream):
            return str(self.script[stream].pop(0))
        return pile[self._next(stream) % len(pile)]

    def _next(self, stream: str) -> int:
        count = self.counts.get(stream, 0)
        self.counts[stream] = count + 1
        hasher = _new_hash()
        hasher.update(f"{self.seed}|{stream}|{count}".encode())
        return _from_bytes(hasher.digest())

    def to_json(self) -> Json:
        script = {stream: list(results) for stream, results in self.script.items() if results}
        return {"seed": self.seed, "counts": dict(self.counts), "script": script}

    @staticmethod
    def from_json(data: Json) -> "Chance":
        chance = Chance(data["seed"])
        chance.counts = dict(data["counts"])
        chance.script = {stream: list(results) for stream, results in data["script"].items()}
        return chance

    def copy(self) -> "Chance":
        twin = Chance(self.seed)
        twin.counts = self.counts.copy()
        twin.script = {stream: results[:] for stream, results in self.script.items() if results}
        return twin


class NeedsChanceError(Exception):
    """Raised when sealed chance is asked for a roll or a card."""


class SealedChance(Chance):
    """Chance that refuses to roll or draw, for views and dry runs."""

    def __init__(self) -> None:
        super().__init__("")

    def _next(self, stream: str) -> int:
        raise NeedsChanceError(stream)


class BranchChance(Chance):
    """Chance that follows one path through the tree of all that an action's chance could do."""

    def __init__(self, path: list[int]) -> None:
        super().__init__("")
        self.path = path
        self.widths: list[int] = []
        self.probability = 1.0

    def throw(self, stream: str, dice: Dice) -> Faces:
        faces, weight = dice.distinct[self._fork(len(dice.distinct))]
        self.probability *= weight / len(dice.throws)
        return faces

    def draw(self, stream: str, pile: list[str]) -> str:
        distinct = list(dict.fromkeys(pile))
        drawn = distinct[self._fork(len(distinct))]
        self.probability *= pile.count(drawn) / len(pile)
        return drawn

    def _fork(self, width: int) -> int:
        if len(self.widths) == len(self.path):
            self.path.append(0)
        self.widths.append(width)
        return self.path[len(self.widths) - 1]

    def sibling(self) -> "BranchChance | None":
        """Return the next path, once this one has been played; None after the last."""
        for depth in range(len(self.widths) - 1, -1, -1):
            if self.path[depth] + 1 < self.widths[depth]:
                return BranchChance([*self.path[:depth], self.path[depth] + 1])
        return None
