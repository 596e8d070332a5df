"""Moves that the bots would not choose, so that the model also learns what those are worth."""

from random import Random

from arena import Action, Game, View
from arena.engine.model.definition import Json


def play_random_deal(game: Game, rng: Random) -> None:
    """Have the seat whose turn has just begun trade or borrow at random, if it can."""
    view = game.view(game.to_act()[0])
    if view.decision != "turn":
        return
    if rng.random() < 0.2:
        amount = int(view.can_borrow() * rng.random())
        _try(game, view, Action("take_loan", {"amount": amount, "term": rng.choice((5, 10, 15))}))
        return
    rival = rng.choice(view.rivals)
    give, get = _deeds(view, view.seat, rival.id, rng), _deeds(view, rival.id, view.seat, rng)
    payer, cash = rng.choice(((give, view.cash), (get, rival.cash)))
    payer["cash"] = int(cash * rng.random())
    if _try(game, view, Action("propose_trade", {"to": rival.id, "give": give, "get": get})):
        offer = {"offer": game.open_offers()[-1]}
        if not _try(game, game.view(rival.id), Action("accept_trade", offer)):
            _try(game, view, Action("decline_trade", offer))


def _deeds(view: View, giver: str, taker: str, rng: Random) -> Json:
    """Return all that the giver has of one group, more likely one that the taker collects."""
    held = [deed for deed in view.deeds(giver) if not deed.level]
    if not held or rng.random() < 0.25:
        return {}
    collected = [deed.group for deed in view.deeds(taker)]
    (picked,) = rng.choices(held, [1 + 4 * collected.count(deed.group) ** 2 for deed in held])
    return {"properties": [deed.id for deed in held if deed.group == picked.group]}


def _try(game: Game, view: View, action: Action) -> bool:
    allowed = view.allows(action)
    if allowed:
        game.apply(view.seat, action.type, action.payload)
    return allowed
