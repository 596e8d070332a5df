"""A trick that sells a corporation which will be wound up before its buyer's next turn."""

from collections.abc import Iterator

from arena import Action, Game, View
from benchmarks.tricks import lots, treasury
from benchmarks.tricks.pricing import Deal, best_bargain
from benchmarks.tricks.trick import Trick
from bots.reference.strategy import common_moves
from bots.reference.strategy.borrowing import cheapest_term

LEAST_PROFIT = 150  # dollars, for giving up deeds that the buyer will not keep
GROUP_WORTH = 500  # dollars that it would pay besides, in a swap that completes a group


class DoomedShell(Trick):
    """Sells a rival its last streets inside a shell that has no cash, and a $1 loan due.

    A corporation's loans are charged at the end of the round. If its new chairman has already
    moved, it defaults and its deeds go to the bank. A loan for each turn keeps one always due.
    """

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._shell = ""
        self._copy: Game | None = None

    def business(self, view: View) -> list[Action]:
        buyers = [seat for seat in view.rival_seats if seat < view.seat]
        if self._shell not in view.chaired:
            if buyers and view.offers_left and (spare := lots.cheapest_spare(view)):
                self._shell, ipo = treasury.ipo(view, lots.ids(spare))
                return [
                    ipo,
                    Action("propose_rent_policy", {"corp": self._shell, "policy": "payout"}),
                ]
            return super().business(view)
        loans, term = view.loans_of(self._shell), cheapest_term(view)[0]
        due = [loan for loan in loans if loan.turns_left == 1]
        if due and self.first_time(view, "renewal"):
            terms = {"loans": [due[0].id], "amount": due[0].balance, "term": term, "autopay": False}
            return self._sale(view, buyers) or [Action("refinance", terms)]
        if len(loans) < term and self.first_time(view, "loan"):
            return treasury.loan(view, 1, self._shell)
        return super().business(view)

    def _sale(self, view: View, buyers: list[str]) -> list[Action]:
        """Return the moves that sell the shell for most, or none."""
        best: list[Action] = []
        least: float = LEAST_PROFIT
        for buyer in buyers:
            for deal, worth in self._deals(view, buyer):
                if sale := best_bargain(view, deal, self.ask, worth - least):
                    best, least = sale.moves, worth - sale.price
        return best and self.marked(best, "it will not last the round")

    def _deals(self, view: View, buyer: str) -> Iterator[tuple[Deal, float]]:
        """Yield each sale or swap of the shell with a buyer's last streets in it, and its worth."""
        shell, theirs = self._shell, lots.lots_of(view, buyer)
        cash = view.cash_of(shell)
        emptied = [Action("pay_dividend", {"corp": shell, "amount": cash})] if cash else []
        needs = {
            g: lot[buyer] for g, lot in lots.last_streets(view).items() if list(lot) == [buyer]
        }
        for group, bait in lots.lots_of(view, view.seat).items():
            if not group.steps or not 0 < len(theirs.get(group, ())) == group.size - len(bait):
                continue
            terms = {"corp": shell, "properties": lots.ids(bait), "issue_shares": False}
            setup = [*emptied, Action("add_to_corporation", terms)]
            # A buyer may pay over book value only in a deal that has deeds in it.
            for extra in ([], lots.cheapest_spare(view)):
                give = {"shares": {shell: view.me.shares[shell]}} | lots.bundle(extra)
                lost = view.net_worth(shell) + sum([deed.price for deed in bait + extra])
                yield Deal(buyer, give, {}, setup=setup), -lost
                for other, wanted in needs.items():
                    if other is not group:
                        won = GROUP_WORTH + sum([deed.price for deed in wanted])
                        yield Deal(buyer, give, lots.bundle(wanted), setup=setup), won - lost

    def choose(self, view: View, step: str) -> Action:
        if step == "offer" and (offer := common_moves.offer_to_answer(view)).to == self._shell:
            return common_moves.decline(offer)
        if step in ("offer", "auction") or self._shell not in view.chaired:
            return super().choose(view, step)
        # The base would repay the loans, so it is shown a game in which the shell has no chairman.
        self._copy = view.playable(view.version, self._copy)
        self._copy.table.party(self._shell).chairman = ""
        return super().choose(self._copy.view(view.seat), step)
