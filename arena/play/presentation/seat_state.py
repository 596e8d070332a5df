"""The state as one seat is shown it. Empty, false and irrelevant fields are left out."""

from itertools import islice
from typing import Final

from arena.engine import referee
from arena.engine.advice.choices import options_in_full
from arena.engine.advice.closed_moves import closed_moves
from arena.engine.advice.raising import for_debts, for_purchases
from arena.engine.advice.warnings import warnings
from arena.engine.base.game_end import standings
from arena.engine.model.definition import Json
from arena.engine.model.messages import told_to_agents
from arena.engine.model.parties import Player
from arena.engine.ordered_moves import woken_for
from arena.engine.table import Table
from arena.play.presentation.advice import advice_json, closed_json
from arena.play.presentation.offers import if_accepted

DETAILS: Final = ("brief", "standard", "full")
_MOST_EXAMPLES: Final = 120  # at full detail, for actions that name tiles one by one
_STATUSES: Final = {
    "choice": "choice_for_you",
    "auction": "auction_needs_you",
    "offer": "trade_offer_for_you",
    "vote": "vote_for_you",
    "turn": "your_turn",
}


def awaits_answer(table: Table, seat: str) -> bool:
    """Return whether an offer or vote of this seat's is unanswered."""
    return any(decision.asker == seat for decision in referee.requests(table))


def status(table: Table, seat: str) -> str:
    """Return the seat's status as agents are told it, such as "your_turn"."""
    if table.state.ending is not None:
        return "game_ended"
    if table.state.seats[seat].out or seat in table.state.resigning:
        return "you_are_bankrupt"
    decision = referee.decision_of(table, seat)
    if decision is None or (decision.kind == "turn" and awaits_answer(table, seat)):
        return "waiting_for_others"
    return _STATUSES[decision.kind]


def legal_actions(table: Table, player: Player, full: bool, short: bool = False) -> list[Json]:
    """List the legal actions with examples. A seat that is `short` sees ways to raise cash."""
    listed = []
    for kind, first, others in referee.legal(table, player):
        wanted = kind.shown or int(short and kind.raises_cash and kind.when == "turn")
        if full:
            by_tile = "properties" in kind.fields and set(kind.fields) <= {"properties", "corp"}
            wanted = _MOST_EXAMPLES if by_tile else max(1, wanted)
        found = [first, *islice(others, wanted - 1)] if wanted else [first]
        for_corp_only = "corp" in first and not kind.fields["corp"].required
        telling = (wanted or for_corp_only) and kind.fields and (full or found != [{}])
        listed.append({"type": kind.type, "examples": found} if telling else {"type": kind.type})
    return listed


def _recommended(table: Table, listed: list[Json]) -> list[Json]:
    for action in listed:
        if "examples" in action and (improve := table.rules.actions[action["type"]].recommend):
            action["examples"] = [improve(table, example) for example in action["examples"]]
    return listed


def _present(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def _pick(source: Json, *names: str) -> Json:
    return {name: source[name] for name in names if source.get(name)}


def _holdings(public: Json, owner: str, deeds: bool) -> Json:
    owned = {id: deed for id, deed in public["deeds"].items() if deeds and deed["owner"] == owner}
    fields = ("id", "balance", "rate", "turns_left", "autopay", "next_payment")
    return _present(
        {
            "owns": {id: deed["level"] for id, deed in owned.items()},
            "mortgaged": [id for id, deed in owned.items() if deed["mortgaged"]],
            "loans": [
                _pick(loan, *fields) | {"rate": loan["rate"]}
                for loan in public.get("loans", ())
                if loan["borrower"] == owner
            ],
            "owes": [
                {"to": claim["creditor"], "amount": claim["amount"]}
                for claim in public["claims"]
                if claim["debtor"] == owner
            ],
        }
    )


def _player(table: Table, public: Json, player: Json, deeds: bool) -> Json:
    shown = {name: player[name] for name in ("id", "name", "cash", "net_worth")}
    if player["bankrupt"]:
        return shown | {"bankrupt": True}
    shown["at"] = player["at"]
    return (
        shown
        | _pick(player, "in_jail", *table.rules.assets, "items")
        | _holdings(public, player["id"], deeds)
    )


def _corporation(public: Json, corp: Json, seat: str) -> Json:
    if corp["insolvent"]:
        return _pick(corp, "ticker", "insolvent")
    shown = _pick(corp, "ticker", "chairman") | {"cash": corp["cash"], "nav": corp["nav"]}
    shown |= _pick(corp, "total_shares", "treasury_shares", "rent_policy")
    if corp["chairman"] == seat:
        shown |= _pick(corp, "locked_turns", "can_borrow")
    return shown | _pick(corp, "backing") | _holdings(public, corp["ticker"], True)


def _is_shell(corp: Json) -> bool:
    return not _pick(corp, "cash", "owns", "loans", "insolvent")


def _business(table: Table, public: Json, seat: str, everyones: bool) -> Json:
    auction, choice = public["auction"], public["choice"]
    offers = [
        _pick(offer, "id", "from", "to")
        | {"give": offer["give"], "get": offer["get"]}
        | _pick(offer, "into", "message")
        | {"if_accepted": if_accepted(table, terms)}
        for offer, terms in zip(public["offers"], table.state.offers, strict=True)
        if everyones or seat in (offer["by"], offer["answerer"])
    ]
    if choice is not None:
        mine = choice["seat"] == seat
        choice = _pick(choice, "question", "options", "default") if mine else None
    if auction is not None:
        auction = _pick(auction, "tile", "high_bidder", "passed") | {
            "high_bid": auction["high_bid"]
        }
    return {
        "auction": auction,
        "offers": offers,
        "votes": [_pick(v, "corp", "policy", "by", "waiting_for") for v in public.get("votes", ())],
        "choice": choice,
    }


def seat_state(
    table: Table, public: Json, seat: str, detail: str, log: list[str], talk: list[Json]
) -> Json:
    """Return the state as one seat is shown it, at a detail of brief, standard or full."""
    player = table.state.seats[seat]
    me = public["players"][player.place]
    wide = detail != "brief"
    live = table.state.ending is None
    playing = live and not player.out
    debts = for_debts(table, player) if playing else []
    warned = warnings(table, player, debts) if playing else []
    advice = debts + for_purchases(table, player) if detail == "full" else debts
    shown = {"status": status(table, seat), "state_version": public["version"]}
    parts = {
        "round": public["round"],
        "round_limit": public["round_limit"],
        "turn": live and public["turn"]["seat"],
        "woken_for": shown["status"] == "your_turn" and woken_for(table, player),
        "you": _player(table, public, me, wide)
        | {name: me[name] for name in ["can_borrow"] if name in me},
    }
    if player.out:
        parts["you"] |= _pick(public.get("bankruptcies", {}).get(seat, {}), "debts")
        parts["you"]["rank"] = next(line["rank"] for line in standings(table) if line["id"] == seat)
    if wide:
        rivals = [
            _player(table, public, other, True) for other in public["players"] if other is not me
        ]
        corps = [_corporation(public, corp, seat) for corp in public.get("corporations", ())]
        corps = [corp for corp in corps if not _is_shell(corp) or corp["ticker"] in me["shares"]]
        parts |= {"rivals": rivals, "corporations": corps, "pool": public["pool"]}
        parts |= {"stock": public["stock"], "extras": _present(public["modules"])}
    parts |= _business(table, public, seat, wide)
    parts |= {
        "recent_log": log,
        "table_talk": talk,
        "warnings": list(map(told_to_agents, warned)),
        "advice": [advice_json(each, brief=not wide) for each in advice],
        "legal_actions": _recommended(
            table, legal_actions(table, player, detail == "full", bool(debts))
        ),
        "standings": public["standings"],
        "ended_because": public["ending"],
    }
    if detail == "full":
        orders = table.secrets.orders.get(seat)
        parts["orders"] = orders and orders.shown()
        default = referee.default_action(table, player)
        parts["default_action"] = default and {"type": default.type, "payload": default.payload}
        parts["closed_moves"] = playing and closed_json(closed_moves(table, player))
        if parts["choice"]:
            parts["choice"] = parts["choice"] | {"options": options_in_full(table)}
        parts["public"] = public
    return shown | _present(parts)
