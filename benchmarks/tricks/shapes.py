"""Deals of every shape that the rules allow, for a search to try."""

from collections.abc import Sequence
from random import Random

from arena import Action, View
from arena.engine.model.definition import Json
from benchmarks.tricks import lots, treasury
from benchmarks.tricks.pricing import Deal, after

STAKES = (0.1, 0.3, 0.49, 0.51, 1.0)  # of a holding
ISSUES = (0.3, 0.95, 3.0, 100.0)  # times the NAV
WORDS = {
    "properties": "deeds",
    "shares": "shares",
    "new_shares_worth": "new shares",
    "items": "a card",
}


def likely_deals(view: View, rng: Random, count: int) -> list[Deal]:
    """Return purchases, swaps and sales that bring groups together, mostly the fullest first."""
    own = lots.lots_of(view, view.seat)
    ranked: list[tuple[float, Deal]] = []
    for rival in lots.rival_parties(view):
        theirs = lots.lots_of(view, rival)
        fill = {g: ((len(own.get(g, ())) + len(lot)) / g.size) ** 2 for g, lot in theirs.items()}
        for got in (None, *[group for group in theirs if group in own or fill[group] > 0.4]):
            for given in (None, *[group for group in own if group in theirs]):
                if given is not got:
                    sides = (
                        lots.bundle(own[given] if given else []),
                        lots.bundle(theirs[got] if got else []),
                    )
                    rank = (2 * fill[got] if got else 0.5) + (fill[given] if given else 0.7)
                    ranked.append((rank + rng.random(), Deal(rival, *sides)))
    return [deal for _, deal in sorted(ranked, key=lambda pair: -pair[0])[:count]]


def random_deals(view: View, rng: Random, count: int) -> list[Deal]:
    """Return up to `count` deals, each of a shape picked at random."""
    deals = [_random_deal(view, rng) for _ in range(count)]
    return [deal for deal in deals if deal and (deal.give or deal.get)]


def _random_deal(view: View, rng: Random) -> Deal | None:
    to = rng.choice(lots.rival_parties(view))
    sender, ticker, setup = view.seat, "", []
    floatable = [*lots.lots_of(view, view.seat).values(), *lots.built_groups(view)]
    if view.options["corporations"] and floatable and rng.random() < 0.4:
        ticker, ipo = treasury.ipo(view, lots.ids(rng.choice(floatable)))
        setup = [ipo, *_dressing(ticker, rng)]
        game = after(view, setup)
        if game is None:
            return None
        view = game.view(view.seat)
    elif view.chaired and rng.random() < 0.5:
        ticker = rng.choice(view.chaired)
    fields: Json = {}
    give: Json = {}
    hiding_place = ""
    use = rng.choice(("sender", "sender", "shares", "hiding place")) if ticker else ""
    if use == "sender":
        sender = fields["corp"] = ticker
    elif use == "shares" and ticker in view.me.shares:
        give = {"shares": {ticker: _part(view.me.shares[ticker], rng)}}
    elif use == "hiding place":
        hiding_place = ticker
    give = give or _goods(view, sender, to, rng)
    homes = [corp.ticker for corp in view.corporations if corp.chairman == to]
    if homes and "properties" in give and rng.random() < 0.5:
        fields["into"] = rng.choice(homes)
    return Deal(to, give, _goods(view, to, sender, rng), fields, setup, hiding_place)


def _dressing(ticker: str, rng: Random) -> Sequence[Action]:
    """Return, half of the time, the move that has a new corporation pay its rent out."""
    return [Action("propose_rent_policy", {"corp": ticker, "policy": "payout"})] * rng.randrange(2)


def _part(count: int, rng: Random) -> int:
    return max(1, int(count * rng.choice(STAKES)))


def _goods(view: View, giver: str, taker: str, rng: Random) -> Json:
    """Return something that one party could hand to another: each kind of thing is as likely."""
    choices: list[Json] = [{}]
    held = lots.lots_of(view, giver)
    if held:
        collected = [lot for group, lot in held.items() if group in lots.lots_of(view, taker)]
        choices.append(lots.bundle(rng.choice(collected or list(held.values()))))
        several = [lot[0] for lot in held.values() if rng.random() < 0.6]
        choices.append(rng.choice([lots.bundle(several), choices[-1]]))
    for player in view.players:
        if player.id == giver:
            tickers = [t for t in player.shares if taker == t or view.chairman_of(taker) == taker]
            if tickers:
                ticker = rng.choice(tickers)
                shares = {"shares": {ticker: _part(player.shares[ticker], rng)}}
                choices += [shares, shares | rng.choice(choices)]
            if player.items and view.chairman_of(taker) == taker:
                choices.append({"items": player.items})
    for corp in view.corporations:
        if corp.ticker == giver and corp.nav > 0:
            choices += [{"new_shares_worth": max(1, int(corp.nav * rng.choice(ISSUES)))}] * 2
            if corp.treasury_shares:
                choices.append({"shares": {giver: _part(corp.treasury_shares, rng)}})
    return rng.choice(choices)


def kind_of(view: View, deal: Deal) -> str:
    """Return a deal's shape in words, such as "a corporation's new shares for a player's deeds"."""

    def side(goods: Json, is_corporation: bool) -> str:
        things = " and ".join([WORDS[name] for name in WORDS if name in goods]) or "cash"
        return f"a corporation's {things}" if is_corporation else things

    words = f"{side(deal.give, 'corp' in deal.fields)} for "
    words += side(deal.get, deal.to not in view.rival_seats)
    words += ", into a corporation" if "into" in deal.fields else ""
    return words + (", with its cash hidden" if deal.hiding_place else "")
