"""The moments in a game that a module can listen for."""

from typing import Final

HOOKS: Final = {
    "game_started": "(table): before the first turn",
    "round_ended": "(table): after the last turn of a round",
    "passed_start": "(table, player): they reached or passed the start tile forwards",
    "bankrupt": "(table, player, heir): the player is out and their deeds have gone",
    "trade_priced": "(table, party, goes, comes): refuse one side of a trade by raising",
    "trade_planned": "(table, offer, deal): add to the deal, or refuse it by raising",
    "deal_checked": "(table, deal): refuse any deal by raising",
    "deal_made": "(table, deal): it has been carried out",
    "worth": "(table, party, deal) -> cents to add to net worth, after the deal if there is one",
    "party_saved": "(table, party, saved): add fields to its entry in the public state",
    "rent_shares": "(table, owner) -> [(party, weight)] among whom its rent is split, or None",
    "falling_due": "(table, party) -> cents it must pay when this turn ends",
    "short_of_cash": "(table, party): raise its shortfall by force",
    "way_to_raise": "(table, party, acting) -> the Action that by default raises it, or None",
    "advice": "(table, party) -> words to add to the warning that it is short, or None",
    "requests": "(table) -> [Decision] owed besides trade offers",
    "request_closed": "(table, id, how): the host or the clock closed one of those",
    "default": "(table, player, decision) -> [Action] to try before the base game's default",
}
