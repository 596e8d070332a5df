from arena import Action, Bot, View

RESERVE = 200


class Careful(Bot):
    """Buys and builds while it can keep a reserve, and bids a little under the price."""

    def decide(self, view: View) -> Action:
        spare = view.cash - RESERVE
        wishes = []
        if auction := view.auction:
            ceiling = min(spare, view.deed(auction.tile).price - 20)
            wishes.append(Action("place_bid", {"up_to": int(ceiling)}))
        if (deed := view.for_sale) and deed.price <= spare:
            wishes.append(Action("buy_property", note=f"{deed.id} leaves me my reserve."))
        for tile in view.buildable():
            if (cost := view.deed(tile).next_building_cost) and cost <= spare:
                wishes.append(Action("build", {"properties": {tile: 1}}))
        return next(filter(view.allows, wishes), view.default_action())
