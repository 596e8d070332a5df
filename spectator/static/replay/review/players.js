// Draws what a review says of each player: losses by kind, luck and habits.

import { h } from "../../lib/dom.js";
import { count, label, plural, signed } from "../../lib/format.js";
import { colourOf, partyLabel } from "../../table/labels.js";
import { points } from "./mistakes.js";

const LEAST_SHOWN = 0.005; // a loss that rounds to a point

function lossBars({ loss_by_kind }, scale) {
  const losses = Object.entries(loss_by_kind).filter(([, loss]) => Math.abs(loss) >= LEAST_SHOWN);
  const bar = ([kind, loss]) => [
    h("dt", label(kind)),
    h(
      "dd",
      h("i", { vars: { "loss-share": Math.max(0, loss) / scale } }),
      h("span.numeric", points(loss)),
    ),
  ];
  if (losses.length === 0) return h("p.muted", "No kind of decision lost as much as a point.");
  return h("dl.losses", losses.sort((a, b) => b[1] - a[1]).map(bar));
}

const habitList = ({ habits }) =>
  h(
    "dl.habits",
    Object.entries(habits).map(([name, times]) =>
      h("div", h("dt.eyebrow", label(name)), h("dd.numeric", count(times))),
    ),
  );

/** Draws a row for each player, which opens to their losses by kind and their habits. */
export function playerList(table, players) {
  const losses = players.flatMap(({ loss_by_kind }) => Object.values(loss_by_kind));
  const scale = Math.max(LEAST_SHOWN, ...losses);
  const figure = (name, text) => h("span.numeric", h("span.visually-hidden", `${name}: `), text);
  const row = (player) =>
    h(
      "details.reviewed",
      { key: player.seat, vars: { party: colourOf(table, player.seat) } },
      h(
        "summary.reviewed-row",
        partyLabel(table, player.seat),
        figure("Mistakes", count(player.mistakes + player.blunders)),
        figure("Points lost", points(player.loss)),
        figure(
          "Luck",
          player.luck == null ? "–" : signed(Math.round(100 * player.luck) || 0, count),
        ),
      ),
      h(
        ".stack",
        h("p.muted", `Points lost over ${plural(player.decisions, "decision")}, by kind:`),
        lossBars(player, scale),
        habitList(player),
      ),
    );
  const titles = ["Player", "Mistakes", "Lost", "Luck"].map((text) => h("span", text));
  return h(
    ".reviewed-players",
    h("p.reviewed-row.eyebrow", { "aria-hidden": "true" }, titles),
    players.map(row),
  );
}
