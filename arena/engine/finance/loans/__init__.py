"""Option `loans`: unsecured term loans for players and corporations alike."""

from arena.engine.finance.loans import actions, advice, auto_credit, interest_and_default
from arena.engine.finance.loans.book import LoanBook
from arena.engine.finance.loans.credit_limit import show_credit
from arena.engine.registry.rules import Rules


def register(rules: Rules) -> None:
    on = rules.switch("loans", "Players and corporations can borrow", actions.ACTIONS)
    rates = rules.option(
        "loan_rates", "rates", {"5": 4, "10": 5, "15": 6}, "Percent a turn, by term", high=25
    )
    limit = rules.option(
        "loan_limit", "percent", 90, "Percent of book value that can be borrowed", high=100
    )
    rules.hook("collateral", "(table, party) -> cents to add to what it may borrow against")
    rules.hook("defaulted", "(table, party): a corporation could not repay a loan")
    rules.unlogged_payments("loan")
    rules.order(auto_credit.order(on))
    if not on:
        return
    rules.section("loans", LoanBook)
    rules.on("party_saved", show_credit)
    rules.on("warnings", advice.final_sums)
    rules.on("consequences", advice.payments_to_come)
    interest_and_default.register(rules)
    actions.register(rules)
    terms = ", ".join(f"{term} turns at {rates[term]}%" for term in sorted(rates, key=int))
    with_corporations = rules.is_on("corporations")
    held = "your deeds, buildings and shares" if with_corporations else "your deeds and buildings"
    rules.explain(
        "brief",
        f"Loans cost interest at every end of your turn: {terms}. You can owe up to {limit}% of "
        f"{held} (`can_borrow`). A loan you cannot repay when due bankrupts you.",
    )
    rules.explain(
        "loans",
        f"Terms, with interest a turn: {terms}. Nothing is pledged. When you borrow, all your "
        f"loans together may reach {limit}% of the book value of {held}; cash does not count. "
        "At each end of your turn, this one included, a loan "
        "gains interest and autopay takes a level payment, or as much of it as cash allows; the "
        "rest compounds. With 1 turn left the whole balance is due, autopay or not. Repay early "
        "at no charge. refinance replaces loans with one new one: the limit is waived up to the "
        "lesser of their balance and what they first lent.",
    )
    if with_corporations:
        rules.explain(
            "loans",
            "A treasury's cash does not count either. A corporation's loans are served once a "
            "round; if it cannot repay, its deeds go to the bank and its shares are wiped.",
        )
