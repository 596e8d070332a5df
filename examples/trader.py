from arena import Action, View
from careful import Careful


class Trader(Careful):
    """Also offers three times its price for the last deed of a group."""

    def decide(self, view: View) -> Action:
        for tiles in view.groups.values():
            missing = [deed for deed in map(view.deed, tiles) if deed.owner != view.seat]
            if view.step == "end" and len(missing) == 1 and missing[0].owner:
                deed = missing[0]
                terms = {"give": {"cash": 3 * deed.price}, "get": {"properties": [deed.id]}}
                offer = Action("propose_trade", {"to": deed.owner, **terms})
                if view.allows(offer):
                    return offer
        return super().decide(view)
