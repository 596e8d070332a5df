"""Reads the position that a View shows into arrays."""

from dataclasses import dataclass

import numpy as np

from arena import View
from arena.play.view import values
from bots.reference.learned.board import Board, board_of
from bots.reference.learned.positions import BANK, HORIZON, Position, Positions


@dataclass(slots=True)
class _Accounts:
    """A seat's money in dollars, with its part of every corporation's."""

    cash: float
    loans: float
    lent: float  # what those first lent, which can be renewed whatever the limit
    corp_loans: float = 0.0
    floated: float = 0.0  # the book value that it holds through corporations that it chairs


def seat_index(seat: str) -> int:
    return int(seat[1:]) - 1


def read_position(view: View, floats: bool, wary: bool = False) -> Position:
    """Read the position.

    If `floats`, every seat is taken to float its deeds when it needs the credit. That flatters most
    rivals, but one who is underrated can buy too cheaply.

    If `wary`, the seat's shares count only where they are a majority: whoever controls a
    corporation can dilute the other holders, or never pay them.
    """
    board, players = board_of(view.rules), view.players
    owners, levels, size = view.owners, view.levels, len(players)
    codes = {player.id: code for code, player in enumerate(players)}
    accounts = [_Accounts(player.cash - player.owes, 0, 0) for player in players]
    for loan in view.loans:
        if loan.borrower in codes:
            accounts[codes[loan.borrower]].loans += loan.balance
            accounts[codes[loan.borrower]].lent += loan.lent
    chairs = list(range(size))
    stakes = [[float(seat == chair) for seat in chairs] for chair in chairs]
    for corp in view.corporations:
        codes[corp.ticker] = len(chairs)
        chair, stake = _control_of(corp, players, view.seat if wary else "")
        chairs.append(chair)
        stakes.append(stake)
        debt = view.debt_of(corp.ticker)
        for account, part in zip(accounts, stake, strict=True):
            account.cash += part * corp.cash
            account.corp_loans += part * debt
        if chair != BANK:
            accounts[chair].floated += stake[chair] * (corp.nav - corp.cash + debt)
    held_by = [codes.get(owners[place], -1) for place in board.places]
    chairs.append(BANK)
    parts = np.array([*stakes, [0.0] * size], dtype=np.float32)[held_by]
    level = np.array([levels[place] for place in board.places], dtype=np.int16)
    book = (board.book[np.arange(len(level)), level] @ parts * board.unit).tolist()
    pledged = [0.0] * size
    if view.options["mortgages"]:
        mortgaged = view.mortgaged
        redemptions = [deed.redemption * mortgaged[deed.place] for deed in view.plots.values()]
        pledged = (np.array(redemptions, dtype=np.float32) @ parts).tolist()
    money = [_money(board, floats, *each) for each in zip(accounts, book, pledged, strict=True)]
    balance, lines, leeway = np.array(money, dtype=np.float32).T[:, :, None]
    limit, turn, tiles = view.options["round_limit"], view.turn, view.rules.board.by_id
    arrays = Positions(
        np.array([[not player.bankrupt] for player in players], dtype=np.float32),
        np.array([[board.jailed if p.in_jail else tiles[p.at].index] for p in players]),
        balance,
        lines,
        leeway,
        np.array([chairs[code] for code in held_by], dtype=np.int16)[:, None],
        level[:, None],
        np.array([seat_index(turn.seat)]),
        np.array([not turn.roll_due]),
        np.array([min(limit - view.round, HORIZON) if limit else HORIZON]),
    )
    position = Position(arrays, parts[:, :, None])
    for player in players:
        if player.owes:
            _settle(view, position, player)
    return position


def _money(
    board: Board, floats: bool, account: _Accounts, book: float, pledged: float
) -> tuple[float, float, float]:
    """Return a seat's balance, lines of credit and leeway, as `Positions` has them."""
    limit, balance = board.building_credit, account.cash - account.loans - account.corp_loans
    lines, leeway = 1.0, 0.0
    if limit:
        floated = book if floats else min(book, account.floated)
        lines += floated / book if book else floats
        # A corporation's loans count against its shares, unless there is cash to repay them first.
        unpaid = max(0.0, account.corp_loans - max(0.0, account.cash))
        # Interest that has piled up beyond the limit cannot be renewed, so it counts as owed now.
        first = max(limit * (book - unpaid), min(account.loans, account.lent)) - account.loans
        second = limit * floated - account.corp_loans
        leeway = account.cash + first + second - balance - lines * limit * book
    # Rounded, so that borrowing leaves a position exactly as it was.
    return (round(balance - pledged, 2) or 0) / board.unit, lines, (round(leeway) or 0) / board.unit


def _settle(view: View, position: Position, debtor: values.PlayerInfo) -> None:
    """Pay a debtor's landlord in the arrays, or hand over the deeds of one who cannot pay."""
    board, arrays, seat = board_of(view.rules), position.arrays, seat_index(debtor.id)
    owner = view.owners[view.rules.board.by_id[debtor.at].index]
    landlord = view.chairman_of(owner) if owner else ""
    heir = seat_index(landlord) if landlord not in ("", debtor.id) else BANK
    parts, level = position.parts[:, seat, 0], arrays.level[:, 0]
    bare = board.price @ parts
    built = board.book[np.arange(len(level)), level] @ parts - bare
    credit = arrays.lines[seat, 0] * (board.deed_credit * bare + board.building_credit * built)
    means = arrays.balance[seat, 0] + arrays.leeway[seat, 0] + credit + board.selling * built / 2
    if means >= 0:
        if heir != BANK:
            arrays.balance[heir] += debtor.owes / board.unit
        return
    estate = arrays.holder == seat
    arrays.solvent[seat], arrays.holder[estate], arrays.level[estate] = 0, heir, 0
    if heir != BANK:
        position.parts[:, heir, 0] += parts
    parts[:] = 0


def _control_of(
    corp: values.CorporationInfo, players: list[values.PlayerInfo], wary: str
) -> tuple[int, list[float]]:
    """Return the seat that controls a corporation, and each seat's part of it.

    Treasury shares count as the chairman's, who can buy them and take the price out again. A
    wary chairman does not count on being the first to.
    """
    stake = [player.shares.get(corp.ticker, 0) / max(1, corp.total_shares) for player in players]
    if corp.chairman is None:
        return BANK, stake
    chair = seat_index(corp.chairman)
    if corp.chairman != wary:
        stake[chair] += 1 - sum(stake)
    if wary and stake[own := seat_index(wary)] <= 0.5:
        lost, stake[own] = stake[own], 0.0
        if chair == own:
            rivals = [at for at, each in enumerate(players) if at != own and not each.bankrupt]
            chair = max(rivals, key=stake.__getitem__)
        stake[chair] += lost
    return chair, stake
