"""`Game`, and the `View` of it that a bot is given. Each makes the other, so they share a file."""

import secrets as entropy
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any, Final, SupportsFloat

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
from arena.engine.registry.rules import Rules
from arena.engine.saving import load_table, save_public, save_secrets
from arena.engine.setup import build_rules, new_table
from arena.engine.table import Table
from arena.files.bounded import MAX_DEPTH, SHAPE_ERRORS, is_too_deep
from arena.play.presentation import seat_state
from arena.play.presentation.dry_run import dry_run
from arena.play.presentation.log import KEPT_STEPS, EventFormatter
from arena.play.presentation.recent_log import LoggedStep, RecentLog
from arena.play.presentation.reference import definition_from_json, reference_of
from arena.play.view.base_view import BaseView
from arena.play.view.remote import Board
from arena.play.view.scratch import Scratch

__all__ = ["RULES_VERSION", "Game", "View", "definition_from_json", "seed_hash"]

RULES_VERSION: Final = 1  # goes up when the same seed and actions would give another game
SNAPSHOT_FORMAT: Final = 1
_MOST_STEPS: Final = 1000  # kept for a seat that has not acted for long
_TRIM_EVERY: Final = 20  # steps

Seed = str | SupportsFloat  # any number: for `int`, compiled code would refuse numpy's


def seed_hash(seed: int | str) -> str:
    """Return the hash of a seed, which is published before the game."""
    return sha256(str(seed).encode()).hexdigest()


def playable_rules(definition: Definition, options: Mapping[str, Any] | None) -> Rules:
    """Build a game's rules, or raise SetupError if its `rules.py` is not installed."""
    rules = build_rules(definition, dict(options or {}))
    if not rules.installed:
        raise SetupError(
            f"The rules.py of the game {definition.id} is not installed here. "
            "Name its folder in ARENA_GAMES, or load it with load_game first."
        )
    return rules


class View(BaseView):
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
        if not self.can_play_ahead:
            playable_rules(self.definition, {})
        chance = Chance(f"look ahead {seed}")
        if reuse is None:
            return Game.at(self._table.public_copy(chance))
        reuse._overwrite(self._table, chance)
        return reuse

    def after(self, action: Action) -> "View":
        """Return the seat's view of a copy on which it has played an action, with fresh dice.

        Every call overwrites the same copy, so read each result before asking for the next.
        """
        scratch, view = self._scratch or self._new_scratch()
        scratch.play(action)
        return view

    def after_each_option(self) -> Iterator[tuple[str, "View"]]:
        """Yield each option of the seat's open choice, the default first, with the view `after`."""
        choices = self._state.choices
        if not choices or choices[0].seat != self.seat:
            raise not_allowed(f"{self.seat} has no choice to make now.")
        labels = {choices[0].default: ""}
        labels.update(choices[0].options)
        scratch, view = self._scratch or self._new_scratch()
        for option, label in labels.items():
            scratch.choose(option, label)
            yield option, view

    @property
    def met_chance(self) -> bool:
        """Whether dice or cards had a part in this result of `after`, so that play may differ."""
        return bool(self._table.chance.counts)

    def _look_at(self, table: Table, told: Json | None) -> None:
        super()._look_at(table, told)
        self._scratch: tuple[Scratch, View] | None = None

    def _new_scratch(self) -> tuple[Scratch, "View"]:
        view = self.playable().view(self.seat)
        made = self._scratch = (Scratch(self._state, view._table, self.seat), view)
        return made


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
        self._log: deque[LoggedStep] = deque(maxlen=_MOST_STEPS)
        self._acted: dict[str, int] = {}  # the version of each seat's last action
        self._last: tuple[ActionKind, Json] | None = None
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
        self._last = None
        if self._log:
            self._log.clear()
            self._acted.clear()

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
            self._last = referee.apply(table, seat, type, payload)
        except ActionError as error:
            raise with_advice(table, seat, type, error) from None
        if self.keeps_log:
            version = self._acted[seat] = table.state.version
            self._log.append((version, table.events))
            if not version % _TRIM_EVERY:
                self._trim_log()
        return table.events

    def _trim_log(self) -> None:
        """Drop the old steps that every seat in play has acted since."""
        read = min([self._acted.get(player.id, 0) for player in self.table.solvent()], default=0)
        while len(self._log) > KEPT_STEPS and self._log[0][0] <= read:
            self._log.popleft()

    @property
    def log_begins_after(self) -> int:
        """The version after which the game still has every step's events."""
        return self._log[0][0] - 1 if self._log else self.version

    def caught_up(self, log: RecentLog) -> RecentLog:
        """Add to a seat's log the later steps that the game still has, and return it."""
        log.add(self.table, self._log)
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
        if self._last is None:
            raise SetupError("No action has been applied to this copy of the game yet.")
        kind, values = self._last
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
            acted = self._acted.get(seat, 0)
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
        twin._log.extend(self._log)
        twin._acted.update(self._acted)
        return twin

    def snapshot(self) -> Json:
        """Return everything as JSON, secrets included."""
        return {
            "format": SNAPSHOT_FORMAT,
            "rules_version": RULES_VERSION,
            "definition": copy_json(self.definition.to_json()),
            "options": self.options,
            "public": self.public(),
            "secrets": self.secrets(),
            "log": copy_json(list(self._log)),
            "acted": dict(self._acted),
        }

    @classmethod
    def restore(cls, snapshot: Json) -> "Game":
        """Resume a game from its snapshot. Raises SetupError if that is damaged or too new."""
        try:
            if snapshot["format"] > SNAPSHOT_FORMAT:
                raise SetupError(
                    "This snapshot is from a newer Mortgage Arena. Upgrade to open it."
                )
            if is_too_deep(snapshot):
                raise SetupError(f"This snapshot is nested more than {MAX_DEPTH} deep.")
            definition = definition_from_json(snapshot["definition"])
            parts = [snapshot[name] for name in ("options", "public", "secrets", "log")]
            game = cls.assemble(definition, *parts)
            game._acted.update(snapshot["acted"])
        except SetupError:
            raise
        except SHAPE_ERRORS as fault:
            raise SetupError(
                f"This is not a whole snapshot ({fault!r}). Pass what Game.snapshot() returned."
            ) from fault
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
        game._log.extend([(step[0], step[1]) for step in log])
        return game
