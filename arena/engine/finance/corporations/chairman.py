"""Who holds a corporation's chair, and votes for it."""

from collections.abc import Iterator
from functools import partial

from arena.engine.base.trades.offers import close_offers_of
from arena.engine.errors import Message, not_allowed
from arena.engine.finance.corporations.charters import (
    charters,
    holders,
    live_corporations,
    total_shares,
)
from arena.engine.finance.corporations.party import CORP, need_a_share
from arena.engine.finance.corporations.rent_policy import pass_unanimous_votes
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.permissions import need_in_play
from arena.engine.model.definition import Json
from arena.engine.model.parties import Party, Player, add_count
from arena.engine.payloads import PLAYER
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _rightful_chairman(table: Table, corp: Party) -> str:
    """Return the majority's seat, or else the sitting chairman, or else the largest holder."""
    total = total_shares(table, corp)
    if corp.chairman and table.party(corp.chairman).shares.get(corp.id, 0) * 2 > total:
        return corp.chairman
    held = {player.id: player.shares[corp.id] for player in holders(table, corp)}
    backed: dict[str, int] = {}
    for holder, candidate in charters(table).of[corp.id].backing:
        add_count(backed, candidate, held.get(holder, 0))
    for seat, shares in (*held.items(), *backed.items()):
        if shares * 2 > total:
            return seat
    if corp.chairman and not table.party(corp.chairman).out:
        return corp.chairman
    return max(held, key=lambda seat: held[seat]) if held else ""


def review_chairs(table: Table, deal: Deal | None = None) -> None:
    """Move each chair to whoever should hold it, after shares or votes have changed."""
    for corp in live_corporations(table):
        chairman = _rightful_chairman(table, corp)
        if chairman != corp.chairman:
            corp.chairman = chairman
            close_offers_of(table, corp)
            table.emit("chair_changed", corp=corp.id, seat=chairman)
    pass_unanimous_votes(table)


def set_backing(table: Table, corp: Party, backing: dict[str, str]) -> None:
    of = charters(table).of
    of[corp.id] = of[corp.id]._replace(backing=tuple(sorted(backing.items())))


def _vote_chairman(table: Table, player: Player, corp: Party, candidate: Party) -> Effect:
    need_in_play(corp)
    need_in_play(candidate)
    if corp.id not in player.shares:
        raise not_allowed(f"Only holders of {corp.id} vote for its chair.", "Get a share first.")

    def vote() -> None:
        set_backing(
            table, corp, dict(charters(table).of[corp.id].backing) | {player.id: candidate.id}
        )
        table.emit("backed", seat=player.id, corp=corp.id, candidate=candidate.id)
        review_chairs(table)

    return vote


def _own_candidacies(table: Table, player: Player) -> Iterator[Json]:
    for ticker in sorted(player.shares):
        yield {"corp": ticker, "candidate": player.id}


ACTIONS = (
    ActionKind(
        "vote_chairman",
        "Back a player for the chair with your shares, until you vote again.",
        _vote_chairman,
        {"corp": CORP, "candidate": PLAYER},
        _own_candidacies,
        needs=need_a_share,
        when="any_time",
    ),
)


def _chair_wording(event: Json) -> str:
    return "{seat:party} took the chair of {corp}" if event["seat"] else "{corp} has no chairman"


def _backing_wording(stood: str, backed: str, event: Json) -> str:
    act = stood if event["candidate"] == event["seat"] else backed + " {candidate:party}"
    return "{seat:party} " + act + " for the chair of {corp}"


def _chairs_to_change(table: Table, before: Table) -> list[Message]:
    found = []
    for was in live_corporations(before):
        corp = table.party(was.id)
        if corp.chairman == was.chairman or corp.out:
            continue
        if not was.chairman:
            cause = "{now:party} will take the chair of {corp}"
        else:
            cause = "{was:party} will lose the chair of {corp}"
            cause += " to {now:party}" if corp.chairman else ""
        found.append(
            Message(cause, "", {"corp": corp.id, "was": was.chairman, "now": corp.chairman})
        )
    return found


def register(rules: Rules) -> None:
    rules.on("deal_made", review_chairs)
    rules.on("consequences", _chairs_to_change)
    rules.event(
        "chair_changed", _chair_wording, "", importance="major"
    )  # a preview has it among the consequences
    past = partial(_backing_wording, "stood", "backed")
    rules.event("backed", past, partial(_backing_wording, "will stand", "will back"))
