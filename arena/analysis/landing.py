"""Where rolls end, on any board: a Markov chain whose steps are played by the game's own rules.

Every card is as likely as any other of its deck and every choice takes its default. Moves that
depend on who owns what, such as the tycoon's, or on an earlier turn are left out.
"""

from dataclasses import dataclass, field
from typing import Final

from arena.engine.base.movement import land, route_of
from arena.engine.errors import ActionError
from arena.engine.model.chance import BranchChance, Chance, Faces
from arena.engine.model.definition import Tile
from arena.engine.registry.kinds import RollRule
from arena.engine.registry.rules import Rules
from arena.engine.table import Table
from arena.play.view.deed_terms import sample_table

_MOST_BRANCHES: Final = 600  # of one landing; cards that lead to cards can fork without end
_MOST_SWEEPS: Final = 2_000
_DAMPING: Final = 0.95  # or dice that always give the same number would never settle
_SETTLED: Final = 1e-12
_DIGITS: Final = 10

Distribution = dict[int, float]  # a place on the board, to its probability


@dataclass(frozen=True, slots=True)
class LandingOdds:
    """Where rolls end on one board.

    Lists are by place in `definition.tiles`. One place more, the last, is "in jail".
    """

    ends: list[float]  # the share of all rolls that end there; it sums to 1
    visits: list[float]  # the share that settle that tile: either half of a junction counts
    after_roll: list[list[float]]  # [from][to], for one roll and any cards that it draws
    # [tile][to], for the cards that landing there draws
    after_landing: list[list[float]] = field(default_factory=list)


def landing_odds(rules: Rules, stay_in_jail: bool = False) -> LandingOdds:
    """Return the odds for `view.rules`. They are worked out once.

    By default a jailed player pays at once; with `stay_in_jail` they try for doubles.
    """
    # They take 10 to 15 ms on a board of 40 tiles, half as long as a whole simulated game.
    return rules.once(_odds_staying_in_jail if stay_in_jail else _odds_paying_at_once)


def _odds_paying_at_once(rules: Rules) -> LandingOdds:
    return _MarkovChain(rules, stay_in_jail=False).solve()


def _odds_staying_in_jail(rules: Rules) -> LandingOdds:
    return _MarkovChain(rules, stay_in_jail=True).solve()


class _MarkovChain:
    """The moves of one token, found by playing each roll and card on a sample table."""

    def __init__(self, rules: Rules, stay_in_jail: bool) -> None:
        self.table = sample_table(rules)
        self.table.state.choices.clear()
        self.table.fire("passed_start", self.table.state.players[0])
        self.board = rules.board
        self.jailed = len(self.board.tiles)
        self.doubles: int = rules.values["doubles_to_jail"]
        self.tries: int = rules.values["jail_turns"] if stay_in_jail else 0
        self.landings = [self._landing(tile) for tile in self.board.tiles]
        self.throws = self._throws(in_jail=False)

    def _landing(self, tile: Tile) -> Distribution:
        """Return where a token that lands on a tile ends up, over every card that it may draw."""
        ends: Distribution = {}
        branch: BranchChance | None = BranchChance([])
        for _ in range(_MOST_BRANCHES):
            if branch is None:
                break
            table = self.table.public_copy(branch)
            player = table.state.players[0]
            player.at = tile.index
            try:
                land(table, player)
            except ActionError:  # a card whose effect is in Python that is not installed here
                player.at = tile.index
            end = self.jailed if player.in_jail else player.at
            ends[end] = ends.get(end, 0) + branch.probability
            branch = branch.sibling()
        total = sum(ends.values())
        return {end: chance / total for end, chance in ends.items()}

    def _throws(self, in_jail: bool) -> dict[tuple[int, bool], float]:
        """Return the probability of each (distance, is a double) that a roll can give."""
        table = self.table.public_copy()
        player = table.state.players[0]
        player.in_jail = in_jail
        rules = table.rules.roll_rules
        rule = next(r for r in rules if r.applies is None or r.applies(table, player))
        throws: dict[tuple[int, bool], float] = {}
        for faces, weight in rule.dice.distinct:
            throw = (_distance(self.table, rule, faces), rule.is_double(faces))
            throws[throw] = throws.get(throw, 0) + weight / len(rule.dice.throws)
        return throws

    def _after(self, start: Tile, distance: int) -> Distribution:
        if not distance:
            return {start.index: 1.0}
        return self.landings[route_of(self.table, start, distance)[-1].index]

    def _roll(
        self, start: Tile, throws: dict[tuple[int, bool], float]
    ) -> tuple[Distribution, Distribution]:
        """Return where the plain rolls from a tile end, and where the doubles do."""
        pair: tuple[Distribution, Distribution] = ({}, {})
        for (distance, double), chance in throws.items():
            ends = pair[1] if double else pair[0]
            for end, share in self._after(start, distance).items():
                ends[end] = ends.get(end, 0) + chance * share
        return pair

    def solve(self) -> LandingOdds:
        cell = self.board.jail or self.board.start
        rolls = [self._roll(tile, self.throws) for tile in self.board.tiles]
        rolls.append(self._roll(cell, self._throws(True)) if self.tries else rolls[cell.index])
        ends = self._long_run(self._transitions(rolls))
        visits = [sum([ends[half.index] for half in halves]) for halves in self.board.halves]
        places = range(self.jailed + 1)
        after = [[one.get(to, 0) + other.get(to, 0) for to in places] for one, other in rolls]
        landed = [[each.get(to, 0) for to in places] for each in self.landings]
        return LandingOdds(ends, [*visits, ends[-1]], after, landed)

    def _transitions(
        self, rolls: list[tuple[Distribution, Distribution]]
    ) -> list[tuple[int, int, float]]:
        """Return each (from, to, probability) between states.

        A state is a place, and the doubles thrown in this turn or the failed rolls in jail.
        """
        size, jailed = self.jailed + 1, self.jailed
        transitions = []
        for place, (plain, doubles) in enumerate(rolls):
            trying = place == jailed and self.tries > 0
            for count in range(self.tries if trying else self.doubles):
                state = count * size + place
                if trying and count + 1 < self.tries:
                    transitions.append((state, state + size, sum(plain.values())))
                else:
                    transitions += [(state, end, chance) for end, chance in plain.items()]
                for end, chance in doubles.items():
                    if not trying and count + 1 == self.doubles:
                        end = jailed if self.board.jail else place
                    elif not trying and end != jailed:
                        end += (count + 1) * size
                    transitions.append((state, end, chance))
        return transitions

    def _long_run(self, transitions: list[tuple[int, int, float]]) -> list[float]:
        """Return the share of all rolls that end at each place, by Gauss-Seidel in board order.

        A sweep is a lap, so it takes 4 ms on 40 tiles. Most of the bots need no numpy otherwise,
        and loading a library's solver would cost each of their processes 70 ms and 12 MB (numpy) or
        340 ms and 33 MB (scipy.sparse). Neither is quicker on 1,000 tiles either.
        """
        size = self.jailed + 1
        into: dict[int, list[tuple[int, float]]] = {}
        onward: dict[int, list[int]] = {}
        for start, end, chance in transitions:
            into.setdefault(end, []).append((start, chance))
            onward.setdefault(start, []).append(end)
        share = [0.0] * (size * max(self.doubles, self.tries))
        reached = [self.board.start.index]
        share[reached[0]] = 1.0
        for state in reached:
            fresh = [end for end in dict.fromkeys(onward[state]) if not share[end]]
            for end in fresh:
                share[end] = 1.0
            reached += fresh
        reached.sort(key=lambda state: state % size)
        for _ in range(_MOST_SWEEPS):
            before = share[:]
            for state in reached:
                inflow = sum([share[start] * chance for start, chance in into.get(state, ())])
                share[state] += _DAMPING * (inflow - share[state])
            total = sum(share)
            share = [part / total for part in share]
            if max([abs(one - other) for one, other in zip(share, before, strict=True)]) < _SETTLED:
                break
        return [round(sum(share[place::size]), _DIGITS) for place in range(size)]


def _distance(sample: Table, rule: RollRule, faces: Faces) -> int:
    table = sample.public_copy(Chance("sample"))
    turn = table.state.turn
    turn.dice = faces
    turn.roll = sum([face for face in faces if isinstance(face, int)])
    rule.means(table, table.state.players[0], faces)
    return turn.roll if table.state.choices else turn.distance
