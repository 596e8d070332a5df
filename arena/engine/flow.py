"""Plays on after an action until somebody has to decide."""

from arena.engine.base.auctions import open_auction
from arena.engine.base.bankruptcy import go_bankrupt
from arena.engine.base.game_end import end_game
from arena.engine.base.turns.choices import answer_choice
from arena.engine.base.turns.turn_order import pass_turn
from arena.engine.table import Table


def play_on(table: Table) -> None:
    """Run the steps that follow an action, until a seat owes a decision or the game ends."""
    state = table.state
    rules = table.rules
    while state.ending is None:
        if rules.win_conditions and _someone_won(table):
            return
        if state.choices:
            choice = state.choices[0]
            if choice.seat not in state.resigning:
                return
            answer_choice(table, choice.default)
        elif state.auction is not None:
            return
        elif state.resigning:
            go_bankrupt(table, state.seats[state.resigning.pop(0)], "resigned")
        elif state.to_auction:
            open_auction(table, state.to_auction.pop(0))
        elif state.agenda:
            step, seat, args = state.agenda.pop()
            player = state.seats[seat]
            if not player.out:
                run = rules.steps[step]
                run(table, player, *args) if args else run(table, player)  # the second is quicker
        elif (turn := state.turn).over or state.seats[turn.seat].out:
            pass_turn(table)
        elif turn.after_sale and turn.for_sale is None:
            state.agenda += turn.after_sale[::-1]
            turn.after_sale = ()
        else:
            return


def _someone_won(table: Table) -> bool:
    for name, condition in table.rules.win_conditions.items():
        scores = condition(table)
        if scores is not None:
            end_game(table, name, scores)
            return True
    return False
