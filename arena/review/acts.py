"""Says what a seat did in a line of play, as a few clauses in a player's words."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from arena.engine.model.definition import Json
from arena.engine.model.money import cents, dollars
from arena.engine.model.pending import Offer
from arena.play.presentation.log import EventFormatter
from arena.review.decisions import SeatDecision
from arena.review.lines import Line, LineMove

# A verb's past tense and its gerund, for what was played and for what would have been better.
_VERBS = {
    "accept": ("accepted", "accepting"),
    "add": ("added", "adding"),
    "borrow": ("borrowed", "borrowing"),
    "build": ("built", "building"),
    "buy": ("bought", "buying"),
    "choose": ("chose", "choosing"),
    "decline": ("declined", "declining"),
    "do": ("did", "doing"),
    "end": ("ended", "ending"),
    "float": ("floated", "floating"),
    "give": ("gave", "giving"),
    "go": ("went", "going"),
    "leave": ("left", "leaving"),
    "let": ("let", "letting"),
    "mortgage": ("mortgaged", "mortgaging"),
    "offer": ("offered", "offering"),
    "pay": ("paid", "paying"),
    "play": ("played", "playing"),
    "refinance": ("refinanced", "refinancing"),
    "repay": ("repaid", "repaying"),
    "resign": ("resigned", "resigning"),
    "roll": ("rolled", "rolling"),
    "sell": ("sold", "selling"),
    "trade": ("traded", "trading"),
    "unmortgage": ("unmortgaged", "unmortgaging"),
    "use": ("used", "using"),
    "vote": ("voted", "voting"),
    "win": ("won", "winning"),
}
# What an event of the seat's own move says, by its type: a kind of decision, a verb and the rest.
_BY_EVENT = {
    "ipo": ("shares", "float", "a corporation with {tiles:tiles}"),
    "contributed": ("shares", "add", "{tiles:tiles} to its corporation"),
    "bought_shares": ("shares", "buy", "{shares:,} shares of {corp} for {amount:money}"),
    "policy_set": ("shares", "choose", "the {policy} rent policy for its corporation"),
    "voted": ("shares", "vote", "{way} the change at {corp}"),
    "backed": ("shares", "vote", "for {candidate:party} to chair {corp}"),
    "sent": ("offering", "give", "{to:party} {amount:money}"),
    "mortgaged": ("credit", "mortgage", "{tiles:tiles}"),
    "unmortgaged": ("credit", "unmortgage", "{tiles:tiles}"),
    "autopay_set": ("credit", "choose", "autopay {to}"),
}
# Events that may come many times in a turn, and are told once with their amounts added up.
_SUMMED = {
    "built": ("building", "build", "on {groups} for {amount:money}"),
    "sold_buildings": ("building", "sell", "buildings on {groups} for {amount:money}"),
    "dividend": ("shares", "pay", "{amount:money} in dividends"),
}
_LEAVING_JAIL = {
    "pay_jail_fine": ("pay", "to leave jail"),
    "use_jail_card": ("use", "a card to leave jail"),
}
_LOAN_MOVES = ("take_loan", "repay_loan", "refinance")
_TOLD_OTHERWISE = (
    *_LOAN_MOVES,
    *("say", "set_orders"),
    *("propose_trade", "accept_trade", "decline_trade", "offer_property"),
    *("buy_property", "start_auction", "leave_property", "place_bid", "pass_auction"),
    *("roll_dice", "end_turn", "resign"),
)


# Ruin is a bankruptcy or a default. A minor act only moves cash into or out of the seat's own
# corporation. A vain one changes nothing, like an offer that was declined.
Weight = Literal["ruin", "real", "minor", "vain"]


class Act(NamedTuple):
    """One thing that a seat did, such as ("credit", "borrow", "$400")."""

    kind: str
    verb: str
    rest: str = ""
    weight: Weight = "real"
    advice: str = ""  # how to propose it, where its gerund would mislead
    effect: str = ""  # such as "which gives Bo the orange group"

    @property
    def past(self) -> str:
        return f"{_VERBS[self.verb][0]} {self.rest}".strip() + _aside(self.effect)

    @property
    def gerund(self) -> str:
        told = self.advice or f"{_VERBS[self.verb][1]} {self.rest}".strip()
        return told + _aside("likely to be taken" * (self.verb == "trade"), self.effect)


def _aside(*remarks: str) -> str:
    return f" ({', '.join(filter(None, remarks))})" if any(remarks) else ""


def acts_of(decision: SeatDecision, line: Line) -> list[Act]:
    """Return what the deciding seat did in a line. Merely moving on is no act."""
    reader = _LineReader(decision, line)
    acts = [*reader.trades(), *reader.purchase(), *reader.totals(), *reader.loans()]
    for move in reader.own_moves:
        acts += reader.others(move)
    return list(dict.fromkeys(acts))


def moving_on(line: Line) -> Act:
    """Return what to say of a line in which the seat did nothing else."""
    last = line.moves[-1].type if line.moves else ""
    if last == "end_turn":
        return Act("other", "end", "the turn")
    return Act("other", "roll") if last == "roll_dice" else Act("other", "do", "nothing more")


class _LineReader:
    """Reads one seat's acts from a line's moves and events."""

    def __init__(self, decision: SeatDecision, line: Line) -> None:
        self._decision, self._line, self._seat = decision, line, decision.seat
        self._table = decision.position.table
        self._words = EventFormatter(self._table)
        self.own_moves = [move for move in line.moves if move.seat == decision.seat]

    def _act(self, kind: str, verb: str, rest: str, facts: Json, weight: Weight = "real") -> Act:
        return Act(kind, verb, self._words.vformat(rest, (), facts), weight)

    def _controller(self, party: str) -> str:
        """Return the seat that decides for a party, whose name means more than a ticker."""
        parties = self._line.position.table.state.parties | self._table.state.parties
        return parties[party].controller or party

    def _is_own(self, party: str) -> bool:
        """Return whether a party is the seat, or one that it decides for before or after."""
        states = self._table.state, self._line.position.table.state
        return any(party in s.parties and s.parties[party].controller == self._seat for s in states)

    def trades(self) -> Iterator[Act]:
        """Yield its net deal with each rival; or else the offer it refused, or the last it made."""
        is_answer = self._decision.scope == "haggle" and self._decision.is_owed
        kind = "answering" if is_answer else "offering"
        asked = [o for o in self._table.state.offers if self._is_own(o.to)][: int(is_answer)]
        deals = self._line.events("traded")
        made = [offer for offer in self._line.events("offered") if self._is_own(offer["from"])]
        if asked and [deal["offer"] for deal in deals] in ([], [asked[0].id]):
            answer = self._answer(asked[0], is_accepted=bool(deals))
            yield answer._replace(effect=self._groups_made(deals, deals[0], []) if deals else "")
        elif deals:
            yield from self._net_deals(kind, deals)
        elif made:
            offer = made[-1] | {"to": self._controller(made[-1]["to"])}
            in_vain = "{to:party} {give:bundle} for {get:bundle} in vain"
            yield self._act(kind, "offer", in_vain, offer, "vain")

    def _answer(self, offer: Offer, is_accepted: bool) -> Act:
        terms: Json = {"give": offer.give.to_json(), "get": offer.get.to_json()}
        terms |= {"by": self._controller(offer.giver)}
        theirs = "{by:party}'s offer of {give:bundle} for {get:bundle}"
        if is_accepted:
            return self._act("answering", "accept", theirs, terms)
        kept = self._words.as_tiles([tile.id for tile in offer.get.properties])
        declined = self._act("answering", "decline", theirs, terms, "vain")
        return declined._replace(advice=f"keeping {kept}" if kept else "making no deal")

    def _net_deals(self, kind: str, deals: list[Json]) -> Iterator[Act]:
        # By rival, in the order of their last deals.
        gains: dict[str, Counter[tuple[str, str]]] = {}
        for deal in deals:
            is_maker = self._is_own(deal["from"])
            rival = self._controller(deal["to" if is_maker else "from"])
            gains[rival] = gains.pop(rival, Counter())
            gains[rival].update(_goods(deal["get" if is_maker else "give"]))
            gains[rival].subtract(_goods(deal["give" if is_maker else "get"]))
        nets: list[Json] = [
            {"from": self._seat, "to": rival, "give": _bundle(-net), "get": _bundle(+net)}
            for rival, net in gains.items()
            if rival != self._seat and any(net.values())
        ]
        for told, terms in enumerate(nets, 1):
            done = self._act(kind, "trade", "{give:bundle} to {to:party} for {get:bundle}", terms)
            asking = "countering with" if kind == "answering" else "offering {to:party}"
            advice = asking + " {give:bundle} for {get:bundle}"
            advice = self._words.vformat(advice, (), terms)
            yield done._replace(advice=advice, effect=self._groups_made(deals, terms, nets[told:]))

    def _groups_in(self, *bundles: Json) -> set[str]:
        by_id = self._table.board.by_id
        return {by_id[deed].group for bundle in bundles for deed in bundle.get("properties", ())}

    def _groups_made(self, deals: list[Json], terms: Json, later: list[Json]) -> str:
        """Word the groups that these deals left whole, of those in which `terms` move a deed.

        A group of the seat's own waits for the last deal that adds to it, if that is in `later`.
        """
        made: list[Json] = []
        for deal in deals:
            moved = self._groups_in(deal["give"], deal["get"])
            made = [e for e in made if e["group"] not in moved] + deal.get("completes", [])
        groups = self._groups_in(terms["give"], terms["get"])
        to_come = self._groups_in(*(deal["get"] for deal in later))
        made = [e for e in made if e["group"] in groups]
        made = [e for e in made if not (e["group"] in to_come and self._is_own(e["party"]))]
        sides = map(self._controller, (terms["from"], terms["to"]))
        told = []
        for seat in dict.fromkeys(sides):
            if own := [each["group"] for each in made if self._controller(each["party"]) == seat]:
                told.append(f"{self._words.as_party(seat)} {self._groups(own)}")
        return f"which gives {' and '.join(told)}" if told else ""

    def _groups(self, groups: list[str]) -> str:
        names = dict.fromkeys(map(self._words.as_words, groups))
        return f"the {' and '.join(names)} group{'s' * (len(names) > 1)}"

    def purchase(self) -> Iterator[Act]:
        """Yield what became of the deed that was for sale or at auction."""
        state = self._table.state
        tile = state.auction.tile if state.auction else state.turn.for_sale
        if tile is None or self._decision.scope in ("haggle", "move"):
            return
        kind = "auction" if state.auction else "buying"
        sale = next((e for e in self._line.events("bought") if e["tile"] == tile.id), None)
        if sale is None:
            yield Act(kind, "leave", f"{tile.name} unbought")
        elif not self._is_own(sale["party"]):
            yield self._act(kind, "let", "{party:party} win {tile:tile} for {price:money}", sale)
        elif sale.get("auction"):
            yield self._act(kind, "win", "{tile:tile} at auction for {price:money}", sale)
        else:
            yield self._act(kind, "buy", "{tile:tile} for {price:money}", sale)

    def totals(self) -> Iterator[Act]:
        chosen = [move for move in self.own_moves if move.type not in _TOLD_OTHERWISE]
        for type, wording in _SUMMED.items():
            if events := [e for move in chosen for e in move.events if e["type"] == type]:
                tiles = [self._table.board.by_id[id] for e in events for id in e.get("levels", ())]
                named = self._groups([tile.group for tile in tiles])
                amount = sum(event["amount"] for event in events)
                weight: Weight = "minor" if type == "dividend" else "real"
                yield self._act(*wording, {"groups": named, "amount": amount}, weight)

    def loans(self) -> Iterator[Act]:
        """Yield the net change that its own moves made to its debts and its corporations'."""
        if not any(move.type in _LOAN_MOVES for move in self.own_moves):
            return
        game = self._decision.position.copy()
        view, change = game.view(self._seat), 0.0
        for seat, type, payload, *_ in self._line.moves:
            before = sum(map(view.debt_of, (self._seat, *view.chaired)))
            game.apply(seat, type, payload)
            if type in _LOAN_MOVES:
                change += sum(map(view.debt_of, (self._seat, *view.chaired))) - before
        if abs(change) >= 1:
            verb = "borrow" if change > 0 else "repay"
            yield self._act("credit", verb, "{amount:money}", {"amount": round(abs(change))})
        elif self._line.events("refinanced"):
            yield Act("credit", "refinance", "a loan")

    def others(self, move: LineMove) -> Iterator[Act]:
        """Yield what one move did, unless another method tells it."""
        types = [event["type"] for event in move.events]
        if move.type == "resign":
            yield Act("other", "resign")
        elif any(e["type"] == "bankrupt" and e["seat"] == self._seat for e in move.events):
            yield Act("credit", "go", "bankrupt", "ruin")
        elif "defaulted" in types:
            yield Act("credit", "let", "its corporation default on a loan", "ruin")
        elif move.type == "roll_dice" and move.kind == "jail":
            yield Act("jail", "roll", "for doubles in jail")
        elif move.type in _LEAVING_JAIL:
            yield Act("jail", *_LEAVING_JAIL[move.type])
        elif move.type in _TOLD_OTHERWISE or _SUMMED.keys() & types:
            return
        elif move.type == "set_rent_policy" and self._line.events("ipo"):
            return  # part of floating
        elif move.type == "choose":
            option, choices = move.payload["option"], self._table.state.choices
            label = dict(choices[0].options).get(option, option) if choices else option
            yield Act("other", "choose", f"“{label}”")
        elif move.type == "send_money" and self._is_own(move.payload["to"]):
            yield self._act(
                "shares", "give", "its corporation {amount:money}", move.payload, "minor"
            )
        elif told := [event for event in move.events if event["type"] in _BY_EVENT]:
            yield self._act(*_BY_EVENT[told[0]["type"]], told[0])
        else:
            yield Act(move.kind, "play", f"“{self._words.as_words(move.type)}”")


def _goods(bundle: Json) -> dict[tuple[str, str], int]:
    """Return one side of a deal as counts, which can be added up. Money is in cents."""
    goods = {("properties", deed): 1 for deed in bundle.get("properties", ())}
    for part, held in bundle.items():
        if isinstance(held, dict):
            goods |= {(part, name): count for name, count in held.items()}
        elif part != "properties":
            goods[part, ""] = cents(held)
    return goods


def _bundle(goods: Counter[tuple[str, str]]) -> Json:
    bundle: Json = {}
    for (part, name), count in goods.items():
        if part == "properties":
            bundle.setdefault(part, []).append(name)
        elif name:
            bundle.setdefault(part, {})[name] = count
        else:
            bundle[part] = dollars(count)
    return bundle
