"""Option `corporations`: deeds held in common, through shares."""

from arena.engine.finance.corporations import (
    chairman,
    contributions,
    dividends,
    insolvency,
    ipo,
    party,
    rent_policy,
    shares,
    trading,
    treasury_shares,
)
from arena.engine.finance.corporations.charters import Charters
from arena.engine.registry.rules import Rules

# In the order that their actions are listed.
_ACTIONS = (
    *ipo.ACTIONS,
    *contributions.ACTIONS,
    *dividends.ACTIONS,
    *trading.ACTIONS,
    *treasury_shares.ACTIONS,
    *rent_policy.ACTIONS,
    *chairman.ACTIONS,
)


def declare(rules: Rules) -> None:
    """Register the party and the asset, before the base game words its rules around them."""
    if rules.is_on("corporations"):
        rules.party_kind(party.CORPORATION)
    rules.asset(shares.SHARES)
    rules.trade_extra(shares.NEW_SHARES)


def register(rules: Rules) -> None:
    # Payloads, hooks and the state keep one shape whether the option is on or off.
    party.add_corp_fields(rules)
    contributions.extend_send_money(rules)
    rules.unlogged_payments("shares")
    rules.hook("share_value", "(table, ticker, count) -> cents")
    rules.hook(
        "payment_planned",
        "(table, deal, payer, payee, issue_shares): add to send_money's deal, or refuse it",
    )
    if not rules.switch(
        "corporations", "Players can float corporations and trade shares", _ACTIONS
    ):
        return
    rules.section("corporations", Charters)
    for part in (
        shares.register,
        ipo.register,
        contributions.register,
        dividends.register,
        trading.register,
        treasury_shares.register,
        rent_policy.register,
        chairman.register,
        insolvency.register,
    ):
        part(rules)
    rules.explain(
        "brief",
        "You can put deeds into a corporation and trade its shares: a way to complete a group "
        "with a rival, or to sell part of one. It is a separate owner, with its own cash.",
    )
    less_loans, or_borrow, borrowers = "", "", ""
    if rules.values["loans"]:
        less_loans, or_borrow = " - loans", ", take_loan"
        borrowers = " No deal may leave a borrower's net worth or NAV both lower and below zero."
    rules.explain(
        "corporations",
        f"NAV = deeds at book value + treasury cash{less_loans}. "
        "Value per share = NAV / all shares, "
        "the treasury's included. create_ipo gives you all 12,000 shares and the chair. Add `corp` "
        f"to buy_property, build{or_borrow} or propose_trade to act for one you chair. The "
        "chairman adds deeds (add_to_corporation) or cash (send_money) for new shares, or as a "
        "gift with issue_shares false; others offer deeds by offer_property. Shares move by "
        "trade; treasury shares also by buy_shares, and are a bargain, since the price goes into "
        "the treasury that you then own part of. That is fair play.\n"
        "In a trade, `to` may be a ticker, whose chairman answers; its side may hold "
        "new_shares_worth (dollars); `into` sends the deeds you give to a corporation that the "
        "addressee chairs. You cannot trade with one you chair.\n"
        "Rent policy: reinvest puts rent in the treasury, whoever lands, the chairman too. payout "
        "sends it to the holders, and a holder who lands pays only the others' part. The chairman "
        "sets it before rolling, which locks it for 5 turns; a unanimous vote always changes it.\n"
        "More than half of the shares holds the chair; failing that, vote_chairman does. A "
        "chairman controls the treasury and can trade badly, so a minority stake needs trust."
        + borrowers,
    )
