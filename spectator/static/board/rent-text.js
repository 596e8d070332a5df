// Words a deed's rent, for the board and for the panels.

import { money } from "../lib/format.js";

/** Words a rent. One that follows the dice says which roll it is for, or if `short` begins with "~". */
export function rentText(reference, id, rent, { short } = {}) {
  const roll = reference.assumed_rolls?.[id];
  if (!roll || !rent) return money(rent);
  return short ? `~${money(rent)}` : `${money(rent)} on a roll of ${roll}`;
}
