"""The positions that a move's dice and cards could have led to, and the one that they did."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from arena.analysis.win_model.unpayable_debts import after_unpayable_debts
from arena.engine import referee
from arena.engine.model.chance import (
    BranchChance,
    Chance,
    Dice,
    Faces,
    NeedsChanceError,
    SealedChance,
)
from arena.engine.model.given_throw import GivenThrow
from arena.engine.model.state import Secrets
from arena.engine.table import Table

Move = tuple[str, str, Any]  # seat, type, payload

# Cards that lead to cards can branch without end. Such a fork is left out whichever way it fell,
# which keeps the mean at zero.
MAX_OUTCOMES = 2_000


class Branch(NamedTuple):
    """One way that chance could fall."""

    probability: float
    table: Table
    is_drawing: bool = False  # the move stopped short of a card, or of another throw


class Fork(NamedTuple):
    """A throw, or the cards after it: all that could have come of it, and which did."""

    branches: list[Branch]
    actual: int


class Forks:
    """Finds the forks of a game's moves. It reuses its copies of the table, which is quicker."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._before = table.public_copy()
        self._copies: list[Table] = []
        self._in_use = 0

    def note_position(self) -> None:
        """Note the position before a move: its chance, and no other secret, such as a ceiling."""
        self._before.state.copy_from(self._table.state)
        self._before.chance = self._table.chance.copy()

    def of(self, move: Move) -> Iterator[Fork]:
        """Yield the forks of the move just applied. Read each before asking for the next.

        A throw is judged before any card that it leads to, so cards are gone through only where
        one was drawn.
        """
        chance = self._before.chance
        used = sum(self._table.chance.counts.values()) - sum(chance.counts.values())
        if not used:
            return
        self._in_use, faces = 0, None
        probe = GivenThrow(None, SealedChance())
        ends = [self._play(move, probe)]
        if probe.thrown is not None:
            stream, dice = probe.thrown
            kinds, kind_of = _kinds_of_throw(dice)
            actual = kind_of.get(chance.throw(stream, dice))
            if actual is None:  # a script's, which these dice cannot show
                return
            ends += [self._play(move, GivenThrow(each, probe.rest)) for each, _ in kinds[1:]]
            yield Fork([Branch(k[1], *end) for k, end in zip(kinds, ends, strict=True)], actual)
            if used == 1:
                return
            self._in_use, faces = 0, kinds[actual][0]
        branches = list(islice(self._branches(move, faces), MAX_OUTCOMES + 1))
        if len(branches) <= MAX_OUTCOMES:
            happened = Branch(0.0, *self._play(move, _after(faces, chance)))
            yield Fork([*branches, happened], len(branches))

    def _branches(self, move: Move, faces: Faces | None) -> Iterator[Branch]:
        """Yield every outcome of a move, given its first throw if it has one."""
        chance: BranchChance | None = BranchChance([])
        while chance is not None:
            end = self._play(move, _after(faces, chance))
            yield Branch(chance.probability, *end)
            chance = chance.sibling()

    def _play(self, move: Move, chance: Chance) -> tuple[Table, bool]:
        """Apply a move to a copy. Return the position to judge, and whether chance cut it short."""
        if self._in_use == len(self._copies):
            self._copies.append(self._before.public_copy())
            self._copies[-1].logs_routine = bool(self._before.rules.event_readers)
        table = self._copies[self._in_use]
        self._in_use += 1
        table.state.copy_from(self._before.state)
        table.secrets, table.chance = Secrets(), chance
        try:
            referee.apply(table, *move)
        except NeedsChanceError:
            return table, True
        return as_judged(table), False


def as_judged(table: Table) -> Table:
    """Return the position after the mover's bankruptcy if that is sure to come, or else `table`.

    A shareholder can raise money in ways that its default moves do not try.
    """
    state = table.state
    if not state.claims or any(state.seats[state.turn.seat].holdings.get("shares", {}).values()):
        return table
    return after_unpayable_debts(table)


@lru_cache(maxsize=64)
def _kinds_of_throw(dice: Dice) -> tuple[list[tuple[Faces, float]], dict[Faces, int]]:
    """Sort throws by their total and their doubles, so that one is played for all of its kind.

    Return each kind's first throw and its probability, and the kind of every throw. The throw that
    came up is judged by its kind too, so a rule that tells them apart adds no bias.
    """
    numbers: dict[tuple[object, ...], int] = {}
    kind_of: dict[Faces, int] = {}
    firsts: dict[int, Faces] = {}
    for faces in dice.throws:
        total = sum(face for face in faces if isinstance(face, int))
        words = [face for face in faces if not isinstance(face, int)]
        key = total, len(set(faces[:2])), len(set(faces)) == 1, *words
        kind_of[faces] = numbers.setdefault(key, len(numbers))
        firsts.setdefault(kind_of[faces], faces)
    ways = Counter(kind_of[faces] for faces in dice.throws)
    return [(faces, ways[kind] / len(dice.throws)) for kind, faces in firsts.items()], kind_of


def _after(faces: Faces | None, rest: Chance) -> Chance:
    return rest if faces is None else GivenThrow(faces, rest)
