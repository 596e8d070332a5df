// The strip of quotes under the bar: the round, and how each fortune has moved lately.

import { h } from "../../lib/dom.js";
import { count, label, money, roundMoney, sharePrice } from "../../lib/format.js";
import { mark } from "../labels.js";

const LATELY = 5; // rounds
const NAMED = 5; // players; with more, their marks must do

const quote = (key, ...parts) => h("span.quote", { key }, ...parts);

function playerQuote(table, player, then) {
  const moved = Math.round(player.net_worth - (then?.net_worth[player.id] ?? player.net_worth));
  const [arrow, tone] = moved > 0 ? ["▲", "gain"] : moved < 0 ? ["▼", "loss"] : ["", "muted"];
  return quote(
    player.id,
    mark(table, player.id),
    h("b.clip", { class: table.solvent().length > NAMED ? "unseen" : "roomy" }, player.name),
    h("span.figure", { class: tone }, moved ? `${arrow} ${roundMoney(Math.abs(moved))}` : "–"),
  );
}

export function tape(table) {
  const { round, round_limit, pool, stock } = table.state;
  const points = table.pointsSoFar();
  const then = points.findLast((point) => point.round <= round - LATELY) ?? points[0];
  const fact = (name, value) => quote(name, h("b", name), h("span.figure", value));
  const span = Math.max(1, round - (then?.round ?? round));
  return [
    quote(
      "round",
      h("b", "Round"),
      h("span.figure", round, round_limit ? ` / ${round_limit}` : ""),
    ),
    quote("lately", h("b.muted", `${span}-round change`)),
    table.solvent().map((player) => playerQuote(table, player, then)),
    table.corps().map((corp) => fact(corp.ticker, sharePrice(corp.value_per_share))),
    pool > 0 && fact("Pool", money(pool)),
    Object.entries(stock ?? {}).map(([name, left]) => fact(`${label(name)}s left`, count(left))),
  ];
}
