// Words that a tournament's page and its live page share.

import { h } from "../lib/dom.js";
import { count, label, percent } from "../lib/format.js";

/** Returns what to call each entrant, by its name. */
export const labelsOf = ({ entrants }) =>
  Object.fromEntries(entrants.map((entrant) => [entrant.name, entrant.label]));

/** Words a count of wins, in which a shared first place is a fraction. */
export const gamesWon = (wins, games) => `${count(Math.round(wins * 10) / 10)} of ${count(games)}`;

/** Words an entrant's win share, rating or strength, and its interval: [figure, interval]. */
export function figureOf(entrant, field) {
  const isKnown = field === "rating" ? entrant.deals > 0 : entrant.rank && entrant[field] !== null;
  if (!isKnown) return ["–", ""];
  const show = field === "win_share" ? percent : (points) => String(Math.round(points));
  const [low, high] = entrant[`${field}_interval`];
  const isAnchor = field === "strength" && low === high;
  return [show(entrant[field]), isAnchor ? "fixed" : `${show(low)} to ${show(high)}`];
}

export const statusBadge = ({ status }) => h("span.badge", label(status));
