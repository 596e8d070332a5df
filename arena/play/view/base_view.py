"""What a bot sees of the turn: public state, in dollars and tile ids, and nothing secret."""

from collections.abc import Mapping
from typing import Any

from arena.engine import referee
from arena.engine.finance.corporations.charters import charters
from arena.engine.ledger.claims import owed_by
from arena.engine.model.chance import SealedChance
from arena.engine.model.definition import Definition, Json
from arena.engine.model.money import dollars
from arena.engine.model.state import Secrets
from arena.engine.registry.actions import Action
from arena.engine.table import Table
from arena.play.presentation import seat_state
from arena.play.presentation.dry_run import dry_run
from arena.play.presentation.reference import fields_of
from arena.play.view import values
from arena.play.view.deed_terms import own_actions_of
from arena.play.view.local import LocalReferee
from arena.play.view.remote import RemoteReferee


class BaseView:
    """The seats, the turn, what is open and what is legal. `arena.View` adds the rest."""

    def __init__(self, table: Table, seat: str, told: Json | None = None) -> None:
        """`told` is a server's state at full detail, for a game whose rules are not installed."""
        self.seat = seat
        self.rules = table.rules  # the engine's own, for `landing_odds`; it holds no secret
        self.has_own_rules = any(p.name != "speed_die" for p in table.rules.definition.plugins)
        self._look_at(table, told)

    def _look_at(self, table: Table, told: Json | None) -> None:
        """Show this position of the game. A bot in its own process gets each as a new table."""
        seat = self.seat
        self._table = Table(table.rules, table.state, Secrets(), SealedChance())
        self._player = table.state.seats[seat]
        self._state = table.state
        self._referee = (
            LocalReferee(self._table, seat)
            if told is None
            else RemoteReferee(self._table, seat, told)
        )

    @property
    def definition(self) -> Definition:
        return self._table.rules.definition

    @property
    def options(self) -> Mapping[str, Any]:
        return self._table.rules.settings

    @property
    def version(self) -> int:
        return self._table.state.version

    @property
    def round(self) -> int:
        return self._table.state.round

    @property
    def status(self) -> str:
        return seat_state.status(self._table, self.seat)

    @property
    def decision(self) -> str | None:
        """The kind of decision owed: "choice", "auction", "offer", "vote", "turn", or None."""
        decision = referee.decision_of(self._table, self.seat)
        return None if decision is None else decision.kind

    @property
    def step(self) -> str:
        """As `decision`, with a turn told apart: "debt", "sale", "jail", "roll" or "end"."""
        state = self._state
        turn = state.turn
        if (
            state.offers
            or state.choices
            or state.auction is not None
            or turn.seat != self.seat
            or state.ending is not None
            or (state.sections and "corporations" in state.sections and charters(self._table).votes)
            or (self.has_own_rules and self.rules.requesters)
        ):
            if (state.choices or state.auction) and referee.first_to_act(self._table) == self.seat:
                return "choice" if state.choices else "auction"
            decision = self.decision
            if decision != "turn":
                return decision or ""
        if state.claims and owed_by(self._table, self._player):
            return "debt"
        if turn.for_sale is not None:
            return "sale"
        if turn.roll_due:
            return "jail" if self._player.in_jail else "roll"
        return "end"

    @property
    def place(self) -> int:
        """Where the seat's token stands, as an index into `definition.tiles`."""
        return self._player.at

    @property
    def seats(self) -> list[str]:
        return list(self._state.seats)

    @property
    def rival_seats(self) -> list[str]:
        seats = []
        for player in self._state.players:
            if not player.out and player is not self._player:
                seats.append(player.id)
        return seats

    @property
    def actions_used(self) -> int:
        """How many actions of its allowance the seat has used in this turn."""
        return self._state.turn.actions.get(self.seat, 0)

    @property
    def offers_left(self) -> int:
        allowed: int = self._table.options["offers_per_turn"]
        made = self._state.turn.offers
        return allowed - made.count(self.seat) if made else allowed

    @property
    def own_actions(self) -> tuple[str, ...]:
        """The types of action that this game adds to the standard ones."""
        return self.rules.once(own_actions_of)

    @property
    def offers_open(self) -> int:
        return len(self._state.offers)

    @property
    def cash(self) -> float:
        return dollars(self._player.cash)

    @property
    def me(self) -> values.PlayerInfo:
        return values.player(self._table, self._player)

    @property
    def players(self) -> list[values.PlayerInfo]:
        return [values.player(self._table, player) for player in self._table.state.players]

    @property
    def rivals(self) -> list[values.PlayerInfo]:
        """The other solvent players."""
        return [values.player(self._table, rival) for rival in self._table.rivals(self._player)]

    @property
    def turn(self) -> values.TurnInfo:
        return values.turn(self._table, self.seat)

    @property
    def mover(self) -> str:
        """The seat whose turn it is."""
        return self._state.turn.seat

    @property
    def roll_due(self) -> bool:
        return self._table.state.turn.roll_due

    @property
    def for_sale(self) -> values.DeedInfo | None:
        tile = self._table.state.turn.for_sale
        return None if tile is None else values.deed(self._table, tile)

    @property
    def auction(self) -> values.AuctionInfo | None:
        return values.auction(self._table)

    @property
    def choice(self) -> values.ChoiceInfo | None:
        return values.choice(self._table)

    @property
    def offers(self) -> list[values.OfferInfo]:
        """Every open offer, oldest first."""
        return [values.offer(self._table, offer) for offer in self._table.state.offers]

    @property
    def declined(self) -> list[values.Terms]:
        """The offers that anyone has declined or countered in this turn, oldest first."""
        return values.declined(self._table)

    @property
    def votes(self) -> list[values.VoteInfo]:
        return values.votes(self._table)

    def legal_types(self) -> list[str]:
        """Return the types of action that can succeed now."""
        return self._referee.legal_types()

    def legal_actions(self, type: str | None = None) -> list[Action]:
        """Return ready actions: at least one of each legal type, or many of the type named."""
        return self._referee.legal_actions(type)

    @property
    def action_types(self) -> list[str]:
        """What a seat could ever be offered in this game, legal now or not."""
        return self._referee.action_types()

    def example(self, type: str) -> Action | None:
        """Return one ready action of a type, or None if it is not legal now."""
        return self._referee.example(type)

    def fields_of(self, type: str) -> list[Json]:
        """Return an action's payload fields, each with its name, kind and whether it is needed."""
        rules = self._table.rules
        return fields_of(rules, rules.actions[type]) if type in rules.actions else []

    def allows(self, action: Action) -> bool:
        """Return whether the action would be accepted now."""
        return self._referee.allows(action)

    def default_action(self) -> Action:
        """Return what the clock would play for the decision that is owed."""
        return self._referee.default_action()

    def dry_run(self, action: Action) -> Json:
        """Return what the action would change, without playing it."""
        return dry_run(self._table, self.seat, [action])[0]

    def public(self) -> Json:
        """Return all of the public state, as `detail="full"` gives it."""
        return self._referee.public()

    @property
    def can_play_ahead(self) -> bool:
        """False only where the game has Python of its own that is not installed here."""
        return not isinstance(self._referee, RemoteReferee)
