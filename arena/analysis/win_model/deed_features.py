"""What the deeds alone say of each seat: rents, room to build, and how near its groups are."""

import numpy as np

from arena.analysis.win_model.board_tables import BoardTables, Floats
from arena.analysis.win_model.positions import PositionArrays


class DeedFeatures:
    """Each seat's rents and building plans, by layout and seat, then by deed or plan.

    Income is what one roll of a rival pays.
    """

    def __init__(self, board_tables: BoardTables, arrays: PositionArrays) -> None:
        owner, chair, level, mortgaged = arrays.deeds.transpose(1, 0, 2)
        deed = np.arange(len(board_tables.deeds))
        self.parts = parts = np.ascontiguousarray(arrays.parts.transpose(0, 2, 1))
        controls = (chair[:, None, :] == np.arange(parts.shape[1])[:, None]).astype(np.float32)
        unowned = (owner < 0).astype(np.float32)

        held = ((owner[:, :, None] == owner[:, None, :]) & board_tables.same_group).sum(axis=2)
        listed = board_tables.rent[deed, held, level] * (1 - unowned)
        rent = np.where(mortgaged, 0, listed)
        mortgage_debt = np.where(mortgaged, board_tables.book[:, 0] / 2, 0)
        self.book = _total(parts, board_tables.book[deed, level] - mortgage_debt)
        self.mortgage_debt = _total(parts, mortgage_debt)
        self.buildings = _total(parts, board_tables.book[deed, level] - board_tables.book[:, 0])
        self.earns = parts * rent[:, None, :]
        self.pays = rent[:, None, :] - self.earns
        self.income = self.earns @ board_tables.odds
        self.idle_income = _total(parts, (listed - rent) * board_tables.odds)
        self.outgo = self.pays @ board_tables.odds
        self.outgo_square = self.pays**2 @ board_tables.odds
        self.income_square = self.earns**2 @ board_tables.odds
        self.worst_rent = self.pays.max(axis=2, initial=0)
        self.unsold = unowned.sum(axis=1) / max(1, len(deed))

        self.in_group = in_group = controls @ board_tables.members.T
        open_sites = parts * (in_group @ board_tables.members >= board_tables.needed) * controls
        self.plan_gain = open_sites @ board_tables.plan_gain[deed, level]
        self.plan_cost = open_sites @ board_tables.plan_cost[deed, level]
        self._weigh_groups(board_tables, in_group, unowned)

    def _weigh_groups(self, board_tables: BoardTables, held: Floats, unowned: Floats) -> None:
        """Set the earning power of the groups that each seat holds, could finish or blocks."""
        self.free_in_group = free = unowned[:, None, :] @ board_tables.members.T
        missing = board_tables.sizes - held
        some, unblocked = held > 0, missing == free
        whole, one_short = missing == 0, some & (missing == 1)
        blocked = one_short & ~unblocked
        blocks = some & (blocked.sum(axis=1, keepdims=True) > blocked)
        part = held / board_tables.sizes
        kinds = {
            "whole": whole,
            "one_to_buy": one_short & unblocked,
            "one_to_trade_for": blocked,
            "begun_alone": part * (unblocked & (missing > 1)),
            "blocks": blocks & ~blocked,
            "shared": part * (~unblocked & (missing > 1) & ~blocks),
        }
        self.groups = {
            name: kind.astype(np.float32) @ board_tables.power.T for name, kind in kinds.items()
        }
        modest = board_tables.power[1]
        self.best_group = (whole * modest).max(axis=2, initial=0)
        self.best_trade = (blocked * modest).max(axis=2, initial=0)
        # wants[e, i, j]: what seat i would gain from deeds that seat j holds.
        wants = (blocked * modest) @ some.transpose(0, 2, 1).astype(np.float32)
        self.wants = wants = wants * (1 - np.eye(held.shape[1], dtype=np.float32))
        self.swap = np.minimum(wants, wants.transpose(0, 2, 1)).max(axis=2)
        # By deed: the price of an unowned one, and the power of the group that it would advance.
        self.for_sale = unowned * board_tables.book[:, 0]
        self.prizes = (
            (unblocked * (part + 1 / board_tables.sizes) ** 3) * modest
        ) @ board_tables.members
        self.prizes *= unowned[:, None, :]


def _total(parts: Floats, by_deed: Floats) -> Floats:
    total: Floats = (parts @ by_deed[:, :, None])[:, :, 0]
    return total
