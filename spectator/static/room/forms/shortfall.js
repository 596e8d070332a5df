// Shows how much money the seat lacks.

import { h } from "../../lib/dom.js";
import { money } from "../../lib/format.js";

const PURPOSES = {
  end_turn: "before this turn ends",
  buy_property: "to buy the deed",
  pay_jail_fine: "to pay the fine",
};

/** Returns the server's advice for each party that lacks money for the move `purpose`. */
export const lackOf = (seat, purpose) =>
  (seat.state.for_people?.advice ?? []).filter((lack) => lack.for === purpose);

/** Draws the sum that one piece of advice says is missing. */
export const shortfallLine = (seat, lack) =>
  h(
    "p.warning.shortfall",
    lack.party === seat.id ? "You need " : `${lack.party} needs `,
    h("strong.numeric", money(lack.short)),
    ` more ${PURPOSES[lack.for] ?? "for this move"}.`,
  );
