"""The moments in a game that a module can listen for."""

from typing import Final

HOOKS: Final = {
    "game_started": "(table): before the first turn",
    "round_ended": "(table): after the last turn of a round",
    "passed_start": "(table, player): they reached or passed the start tile forwards",
    "bankrupt": "(table, player, heir): the player is out and their deeds have gone",
    "trade_priced": "(table, party, goes, comes): check what one side of a trade gives and gets",
    "trade_planned": "(table, offer, deal): check the deal that accepting would make, or add to it",
    "deal_checked": "(table, deal): check any deal before it is made",
    "deal_made": "(table, deal): the deal has been carried out",
    "worth": "(table, party, deal) -> cents to add to net worth, after the deal if there is one",
    "party_saved": "(table, party, saved): add fields to its entry in the public state",
    "rent_shares": "(table, owner) -> [(party, weight)] among whom its rent is split, or None",
    "falling_due": "(table, party) -> cents it must pay when this turn ends",
    "short_of_cash": "(table, party): sell or mortgage what it holds until it can pay",
    "way_to_raise": "(table, party, acting) -> a default Action to find the cash, or None",
    "advice": "(table, party) -> words to add to the warning that it is short, or None",
    "warnings": "(table, party) -> [Message] on dangers ahead for it, or None",
    "consequences": "(table, before) -> [Message] for a preview, on how the two tables differ",
    "deed_figure": "(table, tile) -> a Figure to add to a deed's sheet, or None",
    "option_tile": "(table, choice, id) -> the Tile that an option leads to, or None",
    "requests": "(table) -> [Decision] for answers that seats owe, such as votes",
    "request_closed": "(table, id, how): the host or the clock closed one of the `requests`",
    "default": "(table, player, decision) -> [Action] to try before the base game's default",
}
