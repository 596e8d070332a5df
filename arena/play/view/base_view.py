"""What a bot sees: the public state, in dollars and tile ids, and nothing secret."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from arena.engine import referee
from arena.engine.base.bankruptcy import shortfall_after_sales
from arena.engine.base.building import open_sites, stock_left
from arena.engine.base.rent import USUAL_ROLL, rent_of
from arena.engine.errors import SetupError
from arena.engine.finance.corporations.charters import charters
from arena.engine.finance.loans.book import loan_book
from arena.engine.finance.loans.credit_limit import can_borrow
from arena.engine.ledger.claims import owed_by, shortfall
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.chance import Chance, SealedChance
from arena.engine.model.definition import Definition, Json
from arena.engine.model.money import cents, dollars
from arena.engine.model.state import Secrets
from arena.engine.registry.actions import Action
from arena.engine.registry.rules import Rules
from arena.engine.saving import load_table, save_public
from arena.engine.setup import build_rules
from arena.engine.table import Table
from arena.play.presentation import dry_run, seat_state
from arena.play.presentation.reference import definition_from_json, fields_of
from arena.play.view import values
from arena.play.view.deed_terms import DeedTerms, deed_terms_of, fitted_buildings, own_actions_of

if TYPE_CHECKING:
    from arena.play.game import Game


class Board:
    """A game's fixed part on another machine. Build it once, and a View from each full state."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @staticmethod
    def from_reference(reference: Json) -> "Board":
        rules = build_rules(definition_from_json(reference), {})
        for name, item in reference["items"].items():
            rules.item(name, item["description"], cents(item["value"]))
        return Board(rules)


class View:
    def __init__(self, table: Table, seat: str, told: Json | None = None) -> None:
        self.seat = seat
        self._table = Table(table.rules, table.state, Secrets(), SealedChance())
        self._player = table.state.seats[seat]
        self._state = table.state
        self.rules = table.rules  # the engine's own, for `landing_odds`; it holds no secret
        self.has_own_rules = any(p.name != "speed_die" for p in table.rules.definition.plugins)
        self._memo: dict[Any, Any] = {}
        self._memo_owners: list[str] = []
        self._told = told  # the server's state, where the game's own rules are not installed

    @staticmethod
    def from_state(board: Board, state: Json) -> "View":
        """From a state at full detail."""
        table = load_table(board.rules, state["public"], None)
        return View(table, state["you"]["id"], None if board.rules.installed else state)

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
        """What is owed: "choice", "auction", "offer", "vote", "turn", or None."""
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
            or ("corporations" in state.sections and charters(self._table).votes)
            or self.has_own_rules
        ):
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
    def memo(self) -> dict[Any, Any]:
        """For what a bot works out from who owns what. It is emptied when a deed changes hands."""
        owners = self._state.deeds.owner
        if owners != self._memo_owners:
            self._memo_owners = owners[:]
            self._memo = {}
        return self._memo

    @property
    def plots(self) -> Mapping[str, DeedTerms]:
        """Every deed's fixed terms, by tile id."""
        return deed_terms_of(self.rules)

    @property
    def owners(self) -> list[str]:
        """By place on the board, like the next two; "" where there is none."""
        return self._state.deeds.owner[:]

    @property
    def levels(self) -> list[int]:
        return self._state.deeds.level[:]

    @property
    def mortgaged(self) -> list[bool]:
        return self._state.deeds.mortgaged[:]

    @property
    def place(self) -> int:
        """Where the seat's token stands, as an index into `definition.tiles`."""
        return self._player.at

    @property
    def rival_seats(self) -> list[str]:
        return [rival.id for rival in self._table.rivals(self._player)]

    @property
    def chaired(self) -> list[str]:
        """The corporations that the seat decides for."""
        if "corporations" not in self._state.sections or not charters(self._table).of:
            return []
        return [party.id for party in self._table.run_by(self._player)[1:] if not party.out]

    @property
    def actions_used(self) -> int:
        """Of the seat's allowance in this turn."""
        return self._state.turn.actions.get(self.seat, 0)

    @property
    def offers_left(self) -> int:
        allowed: int = self._table.options["offers_per_turn"]
        return allowed - self._state.turn.offers.count(self.seat)

    @property
    def own_actions(self) -> tuple[str, ...]:
        """The types of action that this game adds to the standard ones."""
        return self.rules.once(own_actions_of)

    @property
    def offers_open(self) -> int:
        return len(self._state.offers)

    def debt_of(self, party: str) -> float:
        """The balance of its loans."""
        table = self._table
        return dollars(loan_book(table).owed(table.party(party))) if table.options["loans"] else 0

    def cash_of(self, party: str) -> float:
        return dollars(self._state.parties[party].cash)

    def chairman_of(self, party: str) -> str:
        """The seat that decides for a seat or a ticker; "" for an empty chair."""
        return self._state.parties[party].controller

    def item_value(self, item: str) -> float:
        return dollars(self.rules.items[item].value)

    def loans_of(self, party: str) -> list[values.LoanInfo]:
        return values.loans(self._table, party)

    def fit_buildings(self, wishes: list[int], budget: float) -> tuple[dict[str, int], float]:
        """The properties of one legal `build`, and its cost.

        Each wish is a place to raise by one level. Those that the rules refuse are passed over,
        and the list is cut where the budget ends. Give it one owner's deeds.
        """
        return fitted_buildings(self._table, wishes, budget)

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
    def loans(self) -> list[values.LoanInfo]:
        return values.loans(self._table)

    @property
    def corporations(self) -> list[values.CorporationInfo]:
        """The solvent ones."""
        return values.corporations(self._table)

    @property
    def votes(self) -> list[values.VoteInfo]:
        return values.votes(self._table)

    @property
    def stock(self) -> dict[str, int]:
        """What the bank has left of each limited building."""
        return stock_left(self._table)

    @property
    def groups(self) -> dict[str, list[str]]:
        groups = self._table.board.groups
        return {name: [tile.id for tile in tiles] for name, tiles in groups.items()}

    def deed(self, tile: str) -> values.DeedInfo:
        return values.deed(self._table, self._table.board.by_id[tile])

    def deeds(self, owner: str | None = None) -> list[values.DeedInfo]:
        """Every deed on the board, or those of one seat or ticker."""
        table = self._table
        tiles = table.board.deeds if owner is None else table.deeds.held_by(owner)
        return [values.deed(table, tile) for tile in tiles]

    def rent(self, tile: str, roll: int = USUAL_ROLL) -> float:
        """What landing there costs now."""
        if self._told is not None and roll == USUAL_ROLL:
            return float(self._told["public"]["deeds"].get(tile, {"rent": 0})["rent"])
        return dollars(rent_of(self._table, self._table.board.by_id[tile], roll))

    def book_value(self, tile: str) -> float:
        return dollars(self._table.deeds.book_value(self._table.board.by_id[tile]))

    def buildable(self, owner: str | None = None) -> list[str]:
        """The tiles that could take one more building now, cash aside."""
        return [tile.id for tile in open_sites(self._table, owner or self.seat)]

    def net_worth(self, party: str | None = None) -> float:
        return dollars(net_worth(self._table, self._table.party(party or self.seat)))

    def can_borrow(self, party: str | None = None) -> float:
        table = self._table
        borrower = table.party(party or self.seat)
        return dollars(can_borrow(table, borrower)) if table.options["loans"] else 0

    def shortfall(self, party: str | None = None) -> float:
        """What must be raised before the turn ends, for claims and loans falling due."""
        return dollars(shortfall(self._table, self._table.party(party or self.seat)))

    def shortfall_after_sales(self) -> float:
        """What the forced sales at the end of the turn would leave unpaid."""
        return dollars(shortfall_after_sales(self._table, self._player))

    def legal_types(self) -> list[str]:
        if self._told is not None:
            return [action["type"] for action in self._told.get("legal_actions", ())]
        return referee.legal_types(self._table, self._player)

    def legal_actions(self, type: str | None = None) -> list[Action]:
        """Ready actions: at least one of each legal type, or many of the type named."""
        kinds = self._table.rules.actions
        if self._told is None and type is not None:
            found = (
                referee.examples(self._table, self._player, kinds[type]) if type in kinds else ()
            )
            return [Action(type, payload or None) for payload in found]
        if self._told is None:
            listed = seat_state.legal_actions(self._table, self._player, full=True)
        else:
            listed = self._told.get("legal_actions", [])
        return [
            Action(action["type"], payload or None)
            for action in listed
            if type in (None, action["type"])
            for payload in action.get("examples", [None])
        ]

    @property
    def action_types(self) -> list[str]:
        """What a seat could ever be offered in this game, legal now or not."""
        if self._told is not None:
            return self.legal_types()
        return [k.type for k in self.rules.actions.values() if k.listed and k.when != "host"]

    def example(self, type: str) -> Action | None:
        """One ready action of a type, or None if it is not legal now."""
        if self._told is not None or type not in self.rules.actions:
            return next(iter(self.legal_actions(type)), None)
        payload = next(referee.examples(self._table, self._player, self.rules.actions[type]), None)
        return None if payload is None else Action(type, payload or None)

    def fields_of(self, type: str) -> list[Json]:
        """An action's payload fields, each with its name, kind and whether it is required."""
        rules = self._table.rules
        return fields_of(rules, rules.actions[type]) if type in rules.actions else []

    def allows(self, action: Action) -> bool:
        """Whether it would be accepted now."""
        if self._told is not None:
            ready = self.legal_actions(action.type)
            if not ready or Action(action.type, action.payload or None) in ready:
                return bool(ready)
        return referee.allows(self._table, self.seat, action.type, action.payload)

    def default_action(self) -> Action:
        """What the clock would play for the decision that is owed."""
        if self._told is not None and "default_action" in self._told:
            return Action(**self._told["default_action"])
        action = referee.default_action(self._table, self._player)
        if action is None:
            raise SetupError(f"{self.seat} owes no decision now, so it has no default.")
        return action

    def dry_run(self, action: Action) -> Json:
        return dry_run.dry_run(self._table, self.seat, action.type, action.payload)

    def public(self) -> Json:
        """All of the public state, as `detail="full"` gives it."""
        return save_public(self._table) if self._told is None else dict(self._told["public"])

    @property
    def can_play_ahead(self) -> bool:
        """False only where the game has Python of its own that is not installed here."""
        return self._told is None

    def playable(self, seed: int | str = 0) -> "Game":
        """A copy to look ahead on, with fresh dice and decks."""
        from arena.play.game import Game, playable_rules  # Game hands out Views

        if not self.can_play_ahead:
            playable_rules(self.definition, {})
        return Game.at(self._table.public_copy(Chance(f"look ahead {seed}")))
