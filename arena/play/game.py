"""`Game`, and the `View` of it that a bot is given. Each makes the other, so they share a file."""

import secrets as entropy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsFloat

from arena.engine import referee
from arena.engine.advice.raising import with_advice
from arena.engine.advice.tile_sheets import tile_sheet
from arena.engine.base.game_end import standings
from arena.engine.errors import (
    ActionError,
    SetupError,
    bad_payload,
    did_you_mean,
    not_allowed,
    quoted,
)
from arena.engine.model.chance import BranchChance, Chance
from arena.engine.model.definition import Definition, Json
from arena.engine.model.parties import Player
from arena.engine.model.pending import Decision
from arena.engine.model.state import Secrets, copy_json
from arena.engine.ordered_moves import ordered_move
from arena.engine.payloads import read_tile
from arena.engine.registry.actions import Action, ActionKind
from arena.engine.saving import load_table, save_public, save_secrets
from arena.engine.setup import new_table
from arena.engine.table import Table
from arena.play import snapshots
from arena.play.presentation import seat_state
from arena.play.presentation.dry_run import dry_run
from arena.play.presentation.log import EventFormatter
from arena.play.presentation.recent_log import RecentLog
from arena.play.presentation.reference import definition_from_json, reference_of
from arena.play.snapshots import RULES_VERSION, playable_rules, seed_hash
from arena.play.step_log import StepLog
from arena.play.view.look_ahead import LookAheadView
from arena.play.view.remote import Board

__all__ = ["RULES_VERSION", "Game", "View", "definition_from_json", "playable_rules", "seed_hash"]

Seed = str | SupportsFloat  # any number: for `int`, compiled code would refuse numpy's


class View(LookAheadView):
    """One seat's live, read-only view of the public state, in dollars and tile ids."""

    @staticmethod
    def from_state(board: Board, state: Json) -> "View":
        """Make a view on another machine, from a state at full detail."""
        table = load_table(board.rules, state["public"], None)
        return View(table, state["you"]["id"], None if board.rules.installed else state)

    def playable(self, seed: Seed = 0, reuse: "Game | None" = None) -> "Game":
        """Return a copy of the game to look ahead on, with fresh dice and decks.

        `reuse` is an earlier copy that is no longer needed. It is overwritten and returned, which
        is quicker than making another, and its views and their memos stay good.
        """
        self._need_rules()
        chance = Chance(f"look ahead {seed}")
        if reuse is None:
            return Game.at(self._table.public_copy(chance))
        reuse._overwrite(self._table, chance)
        return reuse


class Game:
    """One game: its definition, its options, a seed and the actions applied so far."""

    def __init__(
        self,
        definition: Definition,
        players: Sequence[str],
        seed: Seed | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        _table: Table | None = None,
    ) -> None:
        if _table is None:
            chance = Chance(entropy.token_hex(16) if seed is None else str(seed))
            _table = new_table(playable_rules(definition, options), list(players), chance)
        self.table = _table  # the engine's own; not part of the public API
        self.keeps_log = True  # for `recent_log`; the simulator has no use for it
        self._log = StepLog()
        self._last_kind: ActionKind | None = None
        self._last_values: Json = {}
        self._views: dict[str, View] = {}

    @classmethod
    def at(cls, table: Table) -> "Game":
        """Wrap a table that is already set up."""
        return cls(table.rules.definition, (), _table=table)

    def _overwrite(self, source: Table, chance: Chance) -> None:
        """Become what `Game.at(source.public_copy(chance))` would be."""
        table = self.table
        state = table.state
        if (
            table.rules is not source.rules
            or len(state.players) != len(source.state.players)
            or state is source.state
        ):
            raise SetupError("reuse takes another copy of the same game: one that playable gave.")
        state.copy_from(source.state)
        table.secrets, table.chance = Secrets(), chance
        table.events, table.warnings = [], ()
        self._last_kind = None
        if self._log.steps:
            self._log = StepLog()

    @property
    def definition(self) -> Definition:
        return self.table.rules.definition

    @property
    def options(self) -> Json:
        settings: Json = copy_json(self.table.rules.settings)
        return settings

    @property
    def seats(self) -> list[str]:
        return list(self.table.state.seats)

    @property
    def version(self) -> int:
        return self.table.state.version

    @property
    def round(self) -> int:
        return self.table.state.round

    @property
    def turn_number(self) -> int:
        return self.table.state.turn.number

    @property
    def over(self) -> bool:
        return self.table.state.ending is not None

    @property
    def seed(self) -> str:
        return self.table.chance.seed

    @property
    def seed_hash(self) -> str:
        return seed_hash(self.seed)

    def to_act(self) -> list[str]:
        """Return the seats that owe a decision, the most pressing first; none once it is over."""
        return referee.to_act(self.table)

    def apply(self, seat: str, type: str, payload: object = None) -> list[Json]:
        """Play an action and return its events. A refusal raises ActionError, changing nothing."""
        table = self.table
        try:
            self._last_kind, self._last_values = referee.apply(table, seat, type, payload)
        except ActionError as error:
            raise with_advice(table, seat, type, error) from None
        if self.keeps_log:
            self._log.add(table, seat)
        return table.events

    @property
    def log_begins_after(self) -> int:
        """The version after which the game still has every step's events."""
        return self._log.steps[0][0] - 1 if self._log.steps else self.version

    def caught_up(self, log: RecentLog) -> RecentLog:
        """Add to a seat's log the later steps that the game still has, and return it."""
        log.add(self.table, self._log.steps)
        return log

    @property
    def last_action(self) -> Action:
        """The last action applied, with its payload tidied."""
        return self._tidied(hide_secrets=False)

    @property
    def last_action_public(self) -> Action:
        """The same, without its secret fields."""
        return self._tidied(hide_secrets=True)

    def _tidied(self, hide_secrets: bool) -> Action:
        kind, values = self._last_kind, self._last_values
        if kind is None:
            raise SetupError("No action has been applied to this copy of the game yet.")
        payload = {
            name: field.write(values[name])
            for name, field in kind.fields.items()
            if name in values and not (hide_secrets and name in kind.secret)
        }
        return Action(kind.type, payload or None)

    def _player(self, seat: str) -> Player:
        seats = self.table.state.seats
        if seat not in seats:
            raise not_allowed(f"There is no seat {quoted(seat)}. {did_you_mean(seat, seats)}")
        return seats[seat]

    def decisions(self) -> list[Decision]:
        """Return the decisions that may be answered now, the most pressing first."""
        return referee.open_decisions(self.table)

    def status(self, seat: str) -> str:
        """Return the seat's status as agents are told it, such as "your_turn"."""
        return seat_state.status(self.table, self._player(seat).id)

    def awaits_answer(self, seat: str) -> bool:
        """Return whether an offer or vote of this seat's is unanswered."""
        return seat_state.awaits_answer(self.table, seat)

    def default_action(self, seat: str) -> Action | None:
        """Return what the clock would play for the seat, or None if it owes nothing."""
        return referee.default_action(self.table, self._player(seat))

    def ordered_action(self, seat: str) -> Action | None:
        """Return what the seat's standing orders play now, or None if it must decide itself."""
        if seat not in self.table.secrets.orders or self.status(seat) == "waiting_for_others":
            return None
        return ordered_move(self.table, self._player(seat))

    def legal_types(self, seat: str) -> list[str]:
        """Return the types of action that can succeed for the seat now."""
        return referee.legal_types(self.table, self._player(seat))

    def dry_run(
        self, seat: str, type: str, payload: object = None, for_people: bool = False
    ) -> Json:
        """Return what an action would change, without playing it."""
        move = Action(type, payload)
        return dry_run(self.table, self._player(seat).id, [move], for_people)[0]

    def state(
        self,
        seat: str,
        detail: str = "standard",
        since: int | RecentLog | None = None,
        public: Json | None = None,
    ) -> Json:
        """Return the state as this seat is shown it.

        `recent_log` starts after the version `since`: by default, the seat's last action. A
        room passes the log that it has read so far instead.

        A caller who has just made `public()` can pass it, to save making it again.
        """
        if detail not in seat_state.DETAILS:
            raise bad_payload(f"There is no detail {quoted(detail)}. Use brief, standard or full.")
        if since is None:
            acted = self._log.acted.get(seat, 0)
            since = max(0, acted - 1) if acted == self.version else acted
        seat = self._player(seat).id
        log = self.caught_up(RecentLog(seat, since) if isinstance(since, int) else since)
        lines, talk = log.lines(), log.talk()
        return seat_state.seat_state(self.table, public or self.public(), seat, detail, lines, talk)

    def view(self, seat: str) -> View:
        """Return the seat's live, read-only view of the public state."""
        view = self._views.get(seat)
        if view is None:
            view = self._views[seat] = View(self.table, self._player(seat).id)
        return view

    def public(self) -> Json:
        """Return the public state as JSON."""
        return save_public(self.table)

    def secrets(self) -> Json:
        """Return what no player may see, as JSON."""
        return save_secrets(self.table)

    def standings(self) -> list[Json]:
        """Return the final ranking, or what it would be if the game ended now."""
        return standings(self.table)

    def open_offers(self) -> list[str]:
        """Return the ids of open offers and votes, oldest first."""
        return list(dict.fromkeys(decision.ref for decision in referee.requests(self.table)))

    def auction_mark(self) -> tuple[str, int, int] | None:
        """Return a value that changes with each new auction, bid and pass; None if none is open."""
        auction = self.table.state.auction
        return auction and (auction.tile.id, len(auction.bids), len(auction.passed))

    def describe(self, event: Json) -> str:
        """Return an event's line in the log, worded for people."""
        return EventFormatter(self.table).line(event)

    def tile_sheet(self, tile: str) -> Json:
        """Return what a tile does in this position, with its figures and rents."""
        return tile_sheet(self.table, read_tile(self.table, tile))

    def reference(self) -> Json:
        """Return all that is fixed about the game: its board, cards, options and actions."""
        return reference_of(self.table.rules)

    def outcomes(
        self, seat: str, type: str, payload: object = None
    ) -> Iterator[tuple[float, "Game"]]:
        """Yield every way that an action's rolls and cards could fall, with its probability."""
        branch: BranchChance | None = BranchChance([])
        while branch is not None:
            game = Game.at(self.table.public_copy(branch))
            game.apply(seat, type, payload)
            game.table.chance = Chance(f"outcome {branch.path}")
            yield branch.probability, game
            branch = branch.sibling()

    def copy(self) -> "Game":
        """Return the same game, dice to come included."""
        twin = Game.at(self.table.copy())
        twin._log = self._log.copy()
        return twin

    def snapshot(self) -> Json:
        """Return everything as JSON, secrets included."""
        return snapshots.save(self.table, self._log)

    @classmethod
    def restore(cls, snapshot: Json) -> "Game":
        """Resume a game from its snapshot. Raises SetupError if that is damaged or too new."""
        table, log = snapshots.load(snapshot)
        game = cls.at(table)
        game._log = log
        return game

    @classmethod
    def assemble(
        cls,
        definition: Definition,
        options: Mapping[str, Any],
        public: Json,
        secrets: Json,
        log: Iterable[Sequence[Any]] = (),  # pairs of a version and its events
    ) -> "Game":
        """Resume a game from parts that were stored apart."""
        game = cls.at(load_table(playable_rules(definition, options), public, secrets))
        game._log = StepLog(log)
        return game
