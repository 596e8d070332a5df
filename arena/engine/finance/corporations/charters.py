"""What the game knows of each corporation, and what its shares are worth."""

from typing import Final, NamedTuple

from arena.engine.errors import not_allowed
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Json
from arena.engine.model.money import DOLLAR, cents, dollars, half_up, usd
from arena.engine.model.parties import Party, Player
from arena.engine.model.state import Section
from arena.engine.registry.fields import MAX_COUNT
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

REINVEST: Final = "reinvest"
PAYOUT: Final = "payout"


class Charter(NamedTuple):
    """A corporation's founder, rent policy and votes for the chair."""

    founder: str
    rent_policy: str = REINVEST
    locked_turns: int = 0
    locked_on: int = 0  # the turn that locked it, which does not count
    backing: tuple[tuple[str, str], ...] = ()  # standing votes for the chair: holder, candidate


class Vote(NamedTuple):
    """An open vote on a corporation's rent policy."""

    id: str
    corp: str
    policy: str
    by: str
    agreed: tuple[str, ...]
    round: int


class Charters(Section):
    """Every charter and open vote. A corporation's cash, shares and chairman are its Party's."""

    def __init__(self) -> None:
        self.of: dict[str, Charter] = {}
        self.votes: list[Vote] = []

    def copy(self) -> "Charters":
        twin = Charters()
        twin.of, twin.votes = self.of.copy(), self.votes[:]
        return twin

    def save(self, table: Table, public: Json) -> None:
        public["corporations"] = [_save(table, table.party(t), c) for t, c in self.of.items()]
        public["votes"] = [
            vote._asdict() | {"agreed": list(vote.agreed), "waiting_for": yet_to_vote(table, vote)}
            for vote in self.votes
        ]
        for player, shown in zip(table.state.players, public["players"], strict=True):
            shown["worth"]["shares"] = dollars(_holdings(table, player, None))

    def load(self, table: Table, public: Json) -> None:
        for saved in public["corporations"]:
            corp = Party(saved["ticker"], saved["chairman"] or "")
            corp.cash, corp.out = cents(saved["cash"]), saved["insolvent"]
            corp.shares = {corp.id: saved["treasury_shares"]} if saved["treasury_shares"] else {}
            table.state.parties[corp.id] = corp
            backing = tuple(sorted(saved["backing"].items()))
            lock = (saved["locked_turns"], saved["locked_on"])
            self.of[corp.id] = Charter(
                saved["founder"], saved["rent_policy"], lock[0], lock[1], backing
            )
        self.votes = [
            Vote(v["id"], v["corp"], v["policy"], v["by"], tuple(v["agreed"]), v["round"])
            for v in public["votes"]
        ]


def _save(table: Table, corp: Party, charter: Charter) -> Json:
    nav, total = net_worth(table, corp), total_shares(table, corp)
    return {
        "ticker": corp.id,
        "chairman": corp.chairman or None,
        "cash": dollars(corp.cash),
        "nav": dollars(nav),
        "value_per_share": max(0, nav) / total / DOLLAR if total else 0,
        "total_shares": total,
        "treasury_shares": corp.shares.get(corp.id, 0),
        "insolvent": corp.out,
        **charter._asdict(),
        "backing": dict(charter.backing),
    }


def charters(table: Table) -> Charters:
    found = table.state.sections["corporations"]
    assert isinstance(found, Charters)
    return found


def live_corporations(table: Table) -> list[Party]:
    return [corp for ticker in charters(table).of if not (corp := table.party(ticker)).out]


def holders(table: Table, corp: Party) -> list[Player]:
    return [player for player in table.state.players if corp.id in player.shares]


def shareholdings(table: Table, corp: Party) -> list[tuple[Party, int]]:
    """Return who holds how many shares, the treasury last."""
    owners: list[Party] = [*table.state.players, corp]
    return [(owner, owner.shares[corp.id]) for owner in owners if corp.id in owner.shares]


def total_shares(table: Table, corp: Party) -> int:
    total = corp.shares.get(corp.id, 0)
    for player in table.state.players:
        total += player.shares.get(corp.id, 0)
    return total


def yet_to_vote(table: Table, vote: Vote) -> list[str]:
    return [p.id for p in holders(table, table.party(vote.corp)) if p.id not in vote.agreed]


def priced_nav(table: Table, corp: Party) -> int:
    """Return the NAV at which shares are priced, or refuse if it is not above zero."""
    nav = net_worth(table, corp)
    if nav <= 0:
        raise not_allowed(
            f"No shares of {corp.id} can be priced while its NAV is {usd(nav)}. "
            "A gift (issue_shares false) can lift it above zero."
        )
    return nav


def issue_shares_worth(table: Table, deal: Deal, corp: Party, holder: Party, worth: int) -> None:
    """Add new shares to a deal, at the value per share before it, rounded down."""
    nav, total = priced_nav(table, corp), total_shares(table, corp)
    count = worth * total // nav
    if not count:
        least = usd(-(-nav // total))
        raise not_allowed(f"{usd(worth)} buys no whole share of {corp.id}. One takes {least}.")
    if total + count > MAX_COUNT:
        raise not_allowed(
            f"That would give {corp.id} over {MAX_COUNT:,} shares. Put in less, or make it a gift."
        )
    deal.shares.append((None, holder, corp.id, count))


def _share_value(table: Table, ticker: str, count: int) -> int:
    corp = table.party(ticker)
    total = total_shares(table, corp)
    return half_up(count * max(0, net_worth(table, corp)), total) if total else 0


def _holdings(table: Table, party: Party, deal: Deal | None) -> int:
    if not isinstance(party, Player) or (deal is None and not party.shares):
        return 0
    if deal is None:
        return sum([_share_value(table, ticker, count) for ticker, count in party.shares.items()])
    value = 0
    for corp in live_corporations(table):
        count = party.shares.get(corp.id, 0) + deal.share_change(party, corp.id)
        if count:
            total = total_shares(table, corp) + deal.issued(corp.id)
            value += half_up(count * max(0, net_worth(table, corp, deal)), total)
    return value


def _collateral(table: Table, party: Party) -> int:
    """Value a player's shares as collateral. Cash is left out, or a loan could back another."""
    value = 0
    if isinstance(party, Player):
        for ticker, count in party.shares.items():
            corp = table.party(ticker)
            equity = max(0, net_worth(table, corp) - corp.cash)
            value += half_up(count * equity, total_shares(table, corp))
    return value


def register_valuation(rules: Rules) -> None:
    rules.on("worth", _holdings)
    rules.on("collateral", _collateral)
    rules.on("share_value", _share_value)
