"""An agent with a `banker`'s judgement, which learns of the game only from the tools' replies."""

from collections.abc import Awaitable, Callable, Collection
from typing import Final

from arena import Action, Game, View
from arena.engine.finance.loans.book import loan_book
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.model.state import Turn
from arena.engine.registry.rules import Rules
from arena.play.move_lists import MAX_THEN
from arena.players.protocol import OWED
from benchmarks.agent_cost.rebuilt_position import rebuilt
from benchmarks.plain_agent import OVER
from bots.reference.banker import Banker
from bots.reference.landlord import SAFE_TO_LEAVE_JAIL
from bots.reference.strategy import common_moves, offers
from bots.reference.strategy.borrowing import HURDLE, cheapest_term
from bots.reference.strategy.finance_trading import HeadStartTrader
from bots.reference.strategy.wanted_trades import WantedTrade, next_affordable, wanted_trades
from bots.reference.valuation.head_start import head_start_price
from bots.reference.valuation.holdings import ROLLS_PER_TURN, Holdings, holdings_of
from bots.reference.valuation.ownership import at_price

ORDERS: Final[Json] = {
    "auto_roll": True,
    "auto_end_turn": True,
    "buy_keeping": 0,
    "bid_percent": 100,
    "decline_below_percent": 100,
    "auto_credit": True,
    "wake_for_trades": True,
}
MOST_TRADES: Final = 6  # that it weighs at one time
# Turns until its next check-in, with something to build and without.
SHORT_SLEEP: Final = 4
LONG_SLEEP: Final = 10


class BankerAgent(Banker):
    """Plays a seat through the tools. It knows the board beforehand, as a program would.

    It adds one rule to a `banker`'s: asked to sell part of a group, it buys the rest if it can.
    Otherwise a group would go to whoever is awake to ask first.

    With `lists` it sends all the moves that it can foresee in one call. With `orders` it also
    leaves its chores to the server, and does its business whenever it is woken in its own turn.
    """

    def __init__(self, rules: Rules, lists: bool = False, orders: bool = False) -> None:
        super().__init__()
        self._rules = rules
        self._most_moves = 1 + MAX_THEN * lists - orders  # one place is kept for set_orders
        self._uses_orders = orders
        self._orders: Json = {}
        self._game: Game | None = None  # as its latest moves should leave it
        self._offers: list[tuple[object, str]] = []  # the turn and terms of each that it has made
        self._has_offer_in_mind = False
        self._last_asked = -2  # the round in which it last looked for a trade

    async def play(self, call: Callable[..., Awaitable[Json]]) -> None:
        """Play to the end. `call(tool, **arguments)` gives a tool's reply."""
        state, was_refused = (await call("join_game"))["state"], False
        if self._uses_orders and state["status"] not in OWED:
            first = self._changed_orders(self._position(state).view(state["you"]["id"]))
            reply = await call("take_action", type="set_orders", payload=first, wait=True)
            state = reply["state"]
        while state["status"] not in OVER:
            if state["status"] not in OWED:
                reply = await call("wait_for_turn")
            else:
                reply = await call("take_action", **self._arguments(state, was_refused), wait=True)
            was_refused = "error" in reply
            state = reply.get("state", {})
            if was_refused or not self._can_follow(state):
                state = await call("get_game_state")

    def _arguments(self, state: Json, was_refused: bool) -> Json:
        move, *then = moves = self._moves(state, was_refused)
        arguments = move | ({"then": then} if then else {})
        bids = "properties" in moves[-1].get("payload", {}).get("get", {})
        if self._uses_orders and bids and state["turn"] == state["you"]["id"]:
            arguments["detail"] = "brief"  # it expects a yes, and knows what that changes
        return arguments

    def _can_follow(self, state: Json) -> bool:
        """Return whether the state shows the position, or its last moves explain what it lacks."""
        if "rivals" in state or state["status"] not in OWED or self._game is None:
            return True
        game = self._game
        if (state["round"], state["turn"]) != (game.round, game.table.state.turn.seat):
            return False
        if not game.awaits_answer(state["you"]["id"]):
            return True
        offer = game.table.state.offers[-1]
        if state.get("woken_for") != "group_open_to_building" or offer.to not in game.seats:
            return False
        game.apply(offer.to, "accept_trade", {"offer": offer.id})
        return True

    def _position(self, state: Json) -> Game:
        """Return the game as the state shows it. What a brief one lacks is as it was foreseen."""
        if "rivals" not in state and self._game is not None:
            foreseen = self._game.state(state["you"]["id"])
            owns, at = foreseen["you"].get("owns", {}), self._rules.board.by_id[state["you"]["at"]]
            unsold = at in self._game.table.deeds.held_by("")
            on_sale = "auction" in state or state.get("woken_for") == "deed_for_sale"
            has_moved = state["you"]["at"] != foreseen["you"]["at"]
            if self._uses_orders and has_moved and unsold and not on_sale:
                owns[at.id] = 0  # its orders have bought it
            known = {name: foreseen.get(name, []) for name in ("rivals", "corporations")}
            state = state | known | {"you": state["you"] | {"owns": owns}}
        self._game = Game.at(rebuilt(self._rules, state))
        return self._game

    def trade(self, view: View, holdings: Holdings) -> Action | None:
        """Look for a trade every other round, as a `banker` does, or when it has one in mind."""
        is_due = self._has_offer_in_mind or view.round >= self._last_asked + 2
        if not is_due or view.offers_open or view.offers_left < holdings.board.offers_per_turn:
            return None
        move = self._own_offer(view)
        if move is None or move.type == "propose_trade":
            self._last_asked, self._has_offer_in_mind = view.round, False
        return move

    def _own_offer(self, view: View, deeds: Collection[str] = ()) -> Action | None:
        """Return an offer for a group, or the loan for one. With `deeds`, only for their group."""
        holdings, budget = holdings_of(view, view.seat), self.offer_budget(view)
        trades = wanted_trades(view, holdings)
        found = (next_affordable(trades, turn, budget) for turn in range(MOST_TRADES))
        for wanted in dict.fromkeys(filter(None, found)):
            is_meant = not deeds or any(deed.id in deeds for deed in wanted.group.deeds)
            if is_meant and (move := _one_offer(view, wanted)):
                return move
        return None

    def _buying_instead(self, game: Game, view: View) -> Action | None:
        """Turn down an offer for part of a group, if it would rather buy the rest itself."""
        if view.step != "offer":
            return None
        offer = common_moves.offer_to_answer(view)
        if "properties" in offer.give or "properties" not in offer.get:
            return None
        own_turn = game.copy()
        position = own_turn.table.state
        position.offers, position.turn = [], Turn(view.seat, 0)
        position.turn.roll_due = False
        move = self._own_offer(own_turn.view(view.seat), offer.get["properties"])
        if move is None:
            return None
        counter = Action(move.type, {**(move.payload or {}), "counters": offer.id})
        if move.type == "propose_trade" and view.allows(counter):
            return counter
        self._has_offer_in_mind = True  # it can borrow only in its own turn
        return common_moves.decline(offer)

    def _moves(self, state: Json, was_refused: bool) -> list[Json]:
        game, seat = self._position(state), state["you"]["id"]
        now, turn = (state["round"], state["turn"]), game.table.state.turn
        turn.refused = tuple(terms for when, terms in self._offers if when == now)
        turn.offers = (seat,) * len(turn.refused)
        view, old_loans = game.view(seat), {loan.id for loan in loan_book(game.table).loans}
        moves = [view.default_action()] if was_refused else self._foreseen(game, view)
        is_paid_up = state.get("woken_for") == "shortfall" and not view.shortfall()
        if is_paid_up and moves[1:] and moves[-1] == common_moves.END_TURN:
            moves.pop()  # its orders go on, and know whether doubles oblige another roll
        self._offers += [(now, o.terms()) for o in game.table.state.offers if o.by == seat]
        if self._uses_orders and (orders := self._changed_orders(view)):
            moves.insert(0, Action("set_orders", orders))
        return [_entry(move, old_loans) for move in moves]

    def _foreseen(self, game: Game, view: View) -> list[Action]:
        """Return its next moves, up to one whose outcome is for chance or a rival to decide."""
        moves: list[Action] = []
        while len(moves) < self._most_moves and view.status in OWED:
            own = self._business_first(game, view) or self._buying_instead(game, view)
            moves.append(own or self.decide(view))
            if moves[-1].type in ("end_turn", "place_bid", "start_auction", "pass_auction"):
                break
            try:
                game.apply(view.seat, moves[-1].type, moves[-1].payload)
            except NeedsChanceError:
                break
        return moves

    def _business_first(self, game: Game, view: View) -> Action | None:
        """Return the business that it would do after rolling, since orders will end that turn."""
        if not self._uses_orders or view.step not in ("roll", "jail"):
            return None
        turn = game.table.state.turn
        turn.roll_due = False
        move = self.end_turn(view)
        turn.roll_due = True
        return None if move == common_moves.END_TURN else move

    def _changed_orders(self, view: View) -> Json:
        """Return the orders that the position calls for, less those that it has given."""
        holdings = holdings_of(view, view.seat)
        is_safe = holdings.rent_risk(view) < SAFE_TO_LEAVE_JAIL * holdings.board.average_price
        asleep = SHORT_SLEEP if _has_more_to_build(view) else LONG_SLEEP
        wanted = ORDERS | {
            "jail": "pay" if is_safe else "roll",
            "check_in_every": _check_in_every(view, 1 if self._has_offer_in_mind else asleep),
        }
        changed = {name: value for name, value in wanted.items() if self._orders.get(name) != value}
        self._orders = wanted
        return changed


def _one_offer(view: View, trade: WantedTrade) -> Action | None:
    """Return an offer at the price to which a `banker` would raise it, or the loan for that."""
    trader = HeadStartTrader(view)
    goods = offers.deed_terms(view.seat, trade.rival, trade.given, trade.wanted)
    price = offers.round_up(view, head_start_price(view, goods))
    move = trader.make_offer(trade) if price <= trader.to_spend() else None
    if move is None or move.type != "propose_trade" or not price:
        return move
    if (move.payload or {})["give"].get("cash", 0) >= price:
        return move
    loan = trader.before_paying(price, "to make an offer")
    return loan or offers.propose(view, at_price(goods, price), "")


def _entry(move: Action, old_loans: set[str]) -> Json:
    """Return a move as it is sent. It cannot know the id of a loan that its list is to make."""
    payload = dict(move.payload or {})
    if "loan" in payload and payload["loan"] not in old_loans:
        payload["loan"] = "last"
    if "loans" in payload:
        payload["loans"] = [id if id in old_loans else "last" for id in payload["loans"]]
    return {"type": move.type} | ({"payload": payload} if payload else {})


def _has_more_to_build(view: View) -> bool:
    rolls = ROLLS_PER_TURN * len(view.rival_seats)
    for owner in (view.seat, *view.chaired):
        step = holdings_of(view, owner).next_step(view.levels)
        if step and step.payoff * rolls > HURDLE * cheapest_term(view)[1]:
            return True
    return False


def _check_in_every(view: View, asleep: int) -> int:
    """Return the number whose next multiple, and so the next check-in, is nearest to the aim."""
    last = view.round - (view.turn.seat < view.seat)  # its latest turn
    # A number that divides the present turn would wake it again after an offer.
    numbers = [n for n in range(1, 11) if last % n or view.turn.seat != view.seat]
    return min(numbers or [1], key=lambda n: abs(n - last % n - asleep))
