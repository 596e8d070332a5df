// The sheet that lists the ways to raise a sum that the seat lacks, from the server's advice.

import { button, h } from "../../lib/dom.js";
import { money } from "../../lib/format.js";
import { closeDialog, openDialog } from "../../widgets/dialog.js";
import { actionName } from "./catalog.js";
import { shortfallLine, shortfallsFor } from "./shortfall.js";

function wayButton(seat, lack, { type, payload, raises, most, if_accepted }) {
  const yields = [
    `Raises ${raises < lack.short ? "only " : ""}${money(raises)}`,
    if_accepted && " if accepted",
    most > raises && `, or ${if_accepted ? "about" : "up to"} ${money(most)}`,
  ];
  const raising = { for: lack.for, party: lack.party, back: () => showRaiseMoney(seat, lack.for) };
  const open = () => seat.open(type, payload, raising);
  return button([h("strong", actionName(type)), h("small.hint", yields)], open, ".menu-entry", {
    key: type,
  });
}

function section(seat, lack) {
  const reason = ({ type, why }) => h("li", h("strong", actionName(type)), h("small.hint", why));
  const ways = lack.ways.map((way) => wayButton(seat, lack, way));
  return h(
    "section.stack",
    { key: lack.party },
    shortfallLine(seat, lack),
    ways.length > 0 ? h(".menu", ways) : h("p", "No move that is open to you would raise it."),
    lack.closed.length > 0 &&
      h(
        "details",
        { open: ways.length === 0 },
        h("summary", "Why not another way?"),
        h("ul.rows", lack.closed.map(reason)),
      ),
  );
}

/** Opens the sheet for what the seat lacks to make the move `purpose`, such as "end_turn". */
export function showRaiseMoney(seat, purpose) {
  openDialog("Raise money", () => {
    const lacks = shortfallsFor(seat, purpose);
    if (lacks.length > 0) return lacks.map((lack) => section(seat, lack));
    const close = h(".buttons.dialog-foot", button("Close", closeDialog, ".primary"));
    return [h("p", "There is nothing left to raise."), close];
  });
}
