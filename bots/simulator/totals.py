"""What a batch of games came to. It stays the same size however many are added."""

from collections import Counter
from dataclasses import dataclass, field

from arena.analysis.intervals import wilson
from arena.engine.model.definition import Json
from arena.players.revision import BotRevision

# The events that are counted, and what a report calls them.
COUNTED = {
    "offered": "offers",
    "traded": "trades",
    "auction_started": "auctions",
    "loan_taken": "loans",
    "refinanced": "refinancings",
    "ipo": "ipos",
    "dividend": "dividends",
    "bought_shares": "share_deals",
    "built": "builds",
}
# The kinds of fault, and the total that each adds to.
FAULTS = {"refused": "refused_actions", "raised": "crashes", "died": "crashes", "late": "late"}
IN_GAMES = ("trades", "builds", "loans", "ipos", "share_deals")
WIN_PARTS = 840  # a first place shared by up to 8 splits into whole parts, which add up exactly


@dataclass(slots=True)
class Totals:
    """Sums over games. Only `cpu_seconds` can depend on the order in which they are added."""

    counts: Counter[str] = field(default_factory=Counter)
    games_with: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)  # rounds, to games
    wins: Counter[tuple[int, int]] = field(default_factory=Counter)  # parts, by bot and seat
    first_fault: tuple[int, str] | None = None  # the game's number, and what went wrong
    faults: Counter[tuple[int, str]] = field(default_factory=Counter)  # by bot and kind
    first_of_kind: dict[tuple[int, str], tuple[int, str]] = field(default_factory=dict)
    cpu_seconds: float = 0.0
    revisions: list[BotRevision | None] = field(default_factory=list)  # by bot; not added up

    @property
    def games(self) -> int:
        return self.endings.total()

    def add(self, more: "Totals") -> None:
        self.counts.update(more.counts)
        self.games_with.update(more.games_with)
        self.endings.update(more.endings)
        self.lengths.update(more.lengths)
        self.wins.update(more.wins)
        self.first_fault = min(filter(None, (self.first_fault, more.first_fault)), default=None)
        self.faults.update(more.faults)
        for whose, first in more.first_of_kind.items():
            self.first_of_kind[whose] = min(first, self.first_of_kind.get(whose, first))
        self.cpu_seconds += more.cpu_seconds

    def to_json(self, seats: int) -> Json:
        """Return the report of `arena simulate --json`."""

        def won(by: int) -> list[float]:
            shares = [sum(n for who, n in self.wins.items() if who[by] == i) for i in range(seats)]
            return [round(n / WIN_PARTS, 4) if n % WIN_PARTS else n // WIN_PARTS for n in shares]

        totals = ("rolls", "actions", "refused_actions", "crashes", "late", *COUNTED.values())
        return {
            "reference_bots": [each and each.bot for each in self.revisions],
            "revisions": [each and each.number for each in self.revisions],
            "games": self.games,
            "cpu_seconds": round(self.cpu_seconds, 4),
            "wins": won(0),
            "win_share_intervals": [[round(x, 4) for x in wilson(n, self.games)] for n in won(0)],
            "wins_by_seat": won(1),
            "decided_by_bankruptcy": self.endings["last_standing"],
            "endings": dict(sorted(self.endings.items())),
            "rounds": self._rounds(),
            **{name: self.counts[name] for name in totals},
            "games_with": {name: self.games_with[name] for name in IN_GAMES},
            "first_fault": self.first_fault and self.first_fault[1],
            "faults_by_bot": [self._faults_of(bot) for bot in range(seats)],
        }

    def _faults_of(self, bot: int) -> Json:
        return {
            kind: {"count": count, "first": self.first_of_kind[bot, kind][1]}
            for kind in FAULTS
            if (count := self.faults[bot, kind])
        }

    def _rounds(self) -> Json:
        if not self.games:
            return {"mean": 0, "median": 0, "least": 0, "most": 0}
        lengths = sorted(self.lengths.items())
        seen = 0
        median = next(n for n, games in lengths if (seen := seen + games) * 2 >= self.games)
        mean = round(sum(n * games for n, games in lengths) / self.games, 2)
        return {"mean": mean, "median": median, "least": lengths[0][0], "most": lengths[-1][0]}
