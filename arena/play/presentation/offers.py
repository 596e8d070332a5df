"""What accepting an open offer would do, worked out on a copy each time that it is shown."""

from arena.engine.advice.consequences import changes_of_control
from arena.engine.base.trades.terms import deal_of, real_worth
from arena.engine.errors import ActionError
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.model.messages import told_to_agents
from arena.engine.model.money import dollars
from arena.engine.model.pending import Offer
from arena.engine.table import Table
from arena.play.presentation.for_people import PreviewFormatter


def if_accepted(table: Table, offer: Offer, for_people: bool = False) -> Json:
    """Return the change in the answerer's net worth, and any groups and chairs that would move.

    For an offer that the position no longer allows, return why it would be `refused`.
    """
    trial = table.public_copy()
    people = PreviewFormatter(trial, seat="")
    try:
        deal = deal_of(trial, offer)
        worth = real_worth(trial, offer, deal)
        deal.carry_out(trial)
    except ActionError as error:
        why = error.details._replace(fix="")  # the fix is for whoever makes an offer
        return {"refused": people.sentence(why) if for_people else told_to_agents(why)}
    except NeedsChanceError:
        return {"depends_on_chance": True}
    changes = {
        id: dollars(net_worth(trial, trial.party(id)) - net_worth(table, table.party(id)))
        for id in (table.party(offer.to).controller, offer.to)
    }
    word = people.consequence if for_people else told_to_agents
    told = {
        "really_worth": worth,
        "consequences": list(map(word, changes_of_control(table, trial))),
    }
    return {"net_worth": changes} | {name: part for name, part in told.items() if part}
