"""Has the coach make a seat's decision, with the rivals replying as they did or would."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf

from arena.analysis.rollouts.playing import Decide, ask, seat_bots
from arena.engine.errors import ActionError
from arena.engine.model.money import dollars
from arena.engine.model.pending import Offer
from arena.engine.registry.actions import Action
from arena.play.bot import Bot
from arena.play.game import Game
from arena.records.steps import Move
from arena.review.decisions import SeatDecision
from arena.review.lines import Line

# The coach varies its offers at random, so a deal was there to be had only if every try makes one.
_TRIES = 3
_TRIES_IF_REFUSED = 8  # a seat whose own offers were refused may only have been unlucky
_TRIES_AT_AN_ANSWER = 8  # it settles a close offer at random, and then either answer is fair
_MOST_MOVES = 200  # in a line; the rules' allowances end a turn well before
_FAIR_REFUSALS = 2  # after which a seat that never traded is taken to refuse everything


def coach_lines(decision: SeatDecision, coach: type[Bot], unwilling: set[str]) -> Iterator[Line]:
    """Yield the coach's line, and more of them where chance has a part in its choice."""
    if not decision.is_owed:
        yield Line(decision.position)
        return
    rivals = _Rivals(decision, unwilling)
    played = decision.played
    was_refused = played.has_offer_by(decision.seat) and not played.events("traded")
    is_answer = decision.scope == "haggle"
    tries = _TRIES_AT_AN_ANSWER if is_answer else _TRIES_IF_REFUSED if was_refused else _TRIES
    # With the game's own seed first, a seat that the coach played is found to agree with it.
    for number in range(tries):
        seed = f"try {number}" if number else decision.position.seed
        line = Line(decision.position)
        seated = seat_bots(line.position, [coach] * len(line.position.seats), seed)
        while not decision.is_settled_by(line) and len(line.moves) < _MOST_MOVES:
            game = line.position
            seat = _next_to_act(game, decision.seat) if line.moves else decision.seat
            decide = seated[seat]
            move = (ask if seat == decision.seat else rivals.reply)(game, seat, decide)
            try:
                line.play(seat, move.type, move.payload)
            except ActionError:
                move = game.view(seat).default_action()
                line.play(seat, move.type, move.payload)
        yield line
        if not is_answer and not (line.events("offered") and line.events("traded")):
            return


def unwilling_seats(start: Game, moves: Iterable[Move], coach: type[Bot]) -> set[str]:
    """Return the seats that made no trade, and refused offers which the coach would have taken.

    Nobody is to be blamed for missing a trade with them.
    """
    game = start.copy()
    seated = seat_bots(game, [coach] * len(game.seats), "coach")
    refusals: Counter[str] = Counter()
    traded: set[str] = set()
    for move in moves:
        seat = move.seat
        is_telling = seat not in traded and refusals[seat] < _FAIR_REFUSALS
        if is_telling and move.type == "decline_trade" and game.view(seat).step == "offer":
            refusals[seat] += ask(game, seat, seated[seat]).type == "accept_trade"
        asker = {offer.id: offer.by for offer in game.table.state.offers}
        for event in game.apply(seat, move.type, move.payload):
            if event["type"] == "traded":
                traded |= {seat, asker.get(event["offer"], seat)}
    return {seat for seat, count in refusals.items() if count >= _FAIR_REFUSALS} - traded


def _next_to_act(game: Game, seat: str) -> str:
    """Return who acts next, passing over business that is only between other seats."""
    for owed in game.decisions():
        if seat in (owed.seat, owed.asker) or owed.kind in ("auction", "choice"):
            return owed.seat
    return game.to_act()[0]


class _Rivals:
    """Replies for the other seats: the coach's, except where the played line shows otherwise."""

    def __init__(self, decision: SeatDecision, unwilling: set[str]) -> None:
        self._unwilling = unwilling
        self._answers: list[tuple[Offer, str, object]] = []
        self._least: dict[str, float] = {}  # that each seat would bid
        self._most: dict[str, float] = {}
        if any(move.seat != decision.seat for move in decision.played.moves):
            self._learn_from(decision)

    def _learn_from(self, decision: SeatDecision) -> None:
        game = decision.position.copy()
        for seat, type, payload, *_ in decision.played.moves:
            state, fields = game.table.state, payload or {}
            if type == "place_bid":
                self._least[seat] = fields.get("up_to") or fields["amount"]
                self._most[seat] = fields.get("up_to") or inf
            elif type == "pass_auction" and state.auction is not None:
                self._most[seat] = dollars(state.auction.high_bid)
            answered = fields.get("offer") or fields.get("counters")
            self._answers += [
                (offer, type, payload)
                for offer in state.offers
                if offer.id == answered and offer.by == decision.seat != seat
            ]
            game.apply(seat, type, payload)

    def reply(self, game: Game, seat: str, decide: Decide) -> Action:
        state = game.table.state
        if state.auction is not None and not state.choices:
            return self._bid(seat, ask(game, seat, decide), dollars(state.auction.high_bid))
        for offer in state.offers:
            if state.parties[offer.to].controller == seat:
                return self._answer(seat, offer) or ask(game, seat, decide)
        return ask(game, seat, decide)

    def _bid(self, seat: str, coached: Action, high_bid: float) -> Action:
        fields = coached.payload or {}
        limit = fields.get("up_to") or fields.get("amount", 0)
        limit = max(self._least.get(seat, 0), min(limit, self._most.get(seat, inf)))
        return Action("place_bid", {"up_to": limit}) if limit > high_bid else Action("pass_auction")

    def _answer(self, seat: str, offer: Offer) -> Action | None:
        """Return the seat's answer to an offer, if the game showed what it would be."""
        decline = Action("decline_trade", {"offer": offer.id})
        for earlier, type, payload in self._answers:
            if earlier.terms() == offer.terms():
                assert isinstance(payload, dict)
                names_it = "counters" if type == "propose_trade" else "offer"
                return Action(type, payload | {names_it: offer.id})
        for earlier, type, _ in self._answers:
            if type != "accept_trade" and _is_no_better(offer, earlier):
                return decline
        return decline if seat in self._unwilling else None


def _is_no_better(offer: Offer, other: Offer) -> bool:
    """Return whether an offer is for the same deeds as another, and pays its taker no more."""
    deeds = [(o.to, set(o.give.properties), set(o.get.properties)) for o in (offer, other)]
    pays = [o.give.cash - o.get.cash for o in (offer, other)]
    return deeds[0] == deeds[1] and pays[0] <= pays[1]
