// Shows how much money the seat lacks.

import { h } from "../../lib/dom.js";
import { capitalize, money } from "../../lib/format.js";

const PURPOSES = {
  end_turn: "before this turn ends",
  buy_property: "to buy the deed",
  pay_jail_fine: "to pay the fine",
};

/** Returns the server's advice for each party that lacks money for the move `purpose`. */
export const shortfallsFor = (seat, purpose) =>
  (seat.state.for_people?.advice ?? []).filter((lack) => lack.for === purpose);

/** Draws the sum that one piece of advice says is missing, after the words in `lead`. */
export const shortfallLine = (seat, lack, lead = "") =>
  h(
    "p.warning.shortfall",
    capitalize(lead + (lack.party === seat.id ? "you need " : `${lack.party} needs `)),
    h("strong.numeric", money(lack.short)),
    ` more ${PURPOSES[lack.for] ?? "for this move"}.`,
  );
