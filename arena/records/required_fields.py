"""The fields that every release has written, which a record may therefore never leave out.

A field that is added later does not belong here, since earlier records lack it.
"""

from typing import Final

FieldPath = tuple[str, ...]

# By the path of the object that has them. A list's entries have the list's path.
_STATE: Final = {
    "": (
        "agenda auction bank choice claims corporations deeds drawn ending events format kept "
        "later_choices loans loans_made modules offers players pool resigning round round_limit "
        "serial standings stock to_act to_auction turn version votes"
    ),
    "auction": "bids high_bid high_bidder last min_bid passed tile",
    "choice": "args default options question seat then",
    "choice options": "id label",
    "claims": "amount creditor debtor reason",
    "corporations": (
        "backing can_borrow cash chairman founder insolvent locked_on locked_turns nav "
        "rent_policy ticker total_shares treasury_shares value_per_share"
    ),
    "deeds *": "book_value level mortgaged owner rent",
    "kept": "card deck holder item",
    "loans": "autopay balance borrower id lent next_payment rate served term turns_left",
    "modules": "passed_go reverse roll_three subway",
    "offers": "answerer by from get give id into message round to",
    "players": (
        "at bankrupt can_borrow cash fell id in_jail items jail_rolls name net_worth shares turns "
        "worth"
    ),
    "players worth": "cash claims deeds items loans shares",
    "standings": "id name net_worth rank",
    "turn": (
        "actions after_sale dice direction distance doubles for_sale number offers over refused "
        "roll roll_due rolls says seat"
    ),
    "votes": "agreed by corp id policy round waiting_for",
}
_EVENTS: Final = {
    "auction_cancelled": "tile",
    "auction_started": "tile",
    "autopay_set": "loan party to",
    "backed": "candidate corp seat",
    "bankrupt": "cause heir seat",
    "bid": "amount high_bidder seat",
    "bought": "auction party price tile",
    "bought_shares": "amount corp seat shares",
    "built": "amount levels party",
    "chair_changed": "corp seat",
    "chose": "label option seat",
    "contributed": "corp seat shares tiles",
    "defaulted": "amount loan party",
    "dividend": "amount corp",
    "drew": "card deck seat text",
    "for_sale": "price tile",
    "freed": "how seat",
    "game_ended": "reason winners",
    "got_item": "item seat",
    "insolvent": "corp",
    "ipo": "corp seat tiles",
    "jailed": "seat to",
    "loan_repaid": "amount left loan party",
    "loan_served": "amount interest left loan party",
    "loan_taken": "amount loan party payment rate term",
    "mortgaged": "amount party tiles",
    "moved": "route seat start to",
    "netted": "amount parties",
    "offer_closed": "by how offer to",
    "offered": "from get give into offer to",
    "owes": "amount creditor debtor reason",
    "paid": "amount payee payer reason tile",
    "passed": "seat",
    "policy_set": "corp policy",
    "refinanced": "amount loan party payment rate replaced term",
    "rolled": "dice seat",
    "said": "seat text",
    "sent": "amount seat shares to",
    "sold_buildings": "amount levels party",
    "stayed_in_jail": "seat",
    "threw": "dice seat tile",
    "traded": "from gave_value get give got_value into offer to",
    "turn_started": "round seat",
    "unmortgaged": "amount party tiles",
    "unsold": "tile",
    "vote_called": "corp policy seat",
    "vote_closed": "corp how vote",
    "voted": "corp seat way",
}

REQUIRED_FIELDS: Final[frozenset[FieldPath]] = frozenset(
    [(*path.split(), field) for path, fields in _STATE.items() for field in fields.split()]
    + [("events", type, field) for type, fields in _EVENTS.items() for field in fields.split()]
)
