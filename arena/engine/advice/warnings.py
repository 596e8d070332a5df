"""What the end of a turn is going to do to a seat."""

from arena.engine.advice.raising import Advice, as_fact, summary, ways_on_own_turn
from arena.engine.base.bankruptcy import shortfall_after_sales
from arena.engine.base.turns.turn_order import turns_before_limit
from arena.engine.errors import Message, for_agents
from arena.engine.model.money import dollars
from arena.engine.model.parties import Player
from arena.engine.table import Table


def warnings(table: Table, player: Player, debts: list[Advice]) -> list[Message]:
    """Warn a player of each shortfall in `debts`, then of whatever the modules see coming."""
    if not turns_before_limit(table, player):  # a corporation's loan is still served, at the end
        debts = [advice for advice in debts if advice.party != player.id]
    found = [_of_shortfall(table, player, advice) for advice in debts]
    for party in table.run_by(player):
        for more in table.fire("warnings", party):
            found += more
    return found


def _of_shortfall(table: Table, player: Player, advice: Advice) -> Message:
    party = table.party(advice.party)
    turn = "this turn" if table.state.turn.seat == player.id else "your next turn"
    if not shortfall_after_sales(table, party):
        whose = "your" if party is player else "{party}'s"
        cause = f"ending {turn} forces sales to raise {whose} {{short:money}} shortfall"
        return Message(cause, "", {"party": party.id, "short": dollars(advice.short)})
    fate = "bankrupts you" if party is player else "makes {party} " + party.kind.out
    told = summary(advice)
    fix = for_agents(told.cause)
    more = "".join([f"; {words}" for words in table.fire("advice", party)])
    facts = (told.facts or {}) | {"party": party.id, "more": more}
    # Without this, a rival's offer would look like the only way out.
    if later := ways_on_own_turn(table, player, advice):
        fix += "; on that turn you can raise money by {later:ways}"
        facts["later"] = as_fact(later)
    return Message(f"ending {turn} {fate}:", fix[0].lower() + fix[1:] + "{more}", facts)
