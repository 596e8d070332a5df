"""What the game keeps of each corporation: its charter, its shareholders and its open votes."""

from typing import Final, NamedTuple

from arena.engine.finance.corporations.party import CORPORATION
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Json
from arena.engine.model.money import DOLLAR, cents, dollars
from arena.engine.model.parties import Party, Player
from arena.engine.model.state import Section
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

    def load(self, table: Table, public: Json) -> None:
        for saved in public["corporations"]:
            corp = Party(saved["ticker"], saved["chairman"] or "", CORPORATION)
            table.add_party(corp)
            corp.cash, corp.out = cents(saved["cash"]), saved["insolvent"]
            corp.shares = {corp.id: saved["treasury_shares"]} if saved["treasury_shares"] else {}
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
    saved = {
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
    table.fire("party_saved", corp, saved)
    return saved


def charters(table: Table) -> Charters:
    found: Charters = table.state.sections["corporations"]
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
    ticker = corp.id
    total = corp.holdings["shares"].get(ticker, 0)  # not the property: this loop is hot
    for player in table.state.players:
        total += player.holdings["shares"].get(ticker, 0)
    return total


def yet_to_vote(table: Table, vote: Vote) -> list[str]:
    return [p.id for p in holders(table, table.party(vote.corp)) if p.id not in vote.agreed]
