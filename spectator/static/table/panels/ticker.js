// The ticker under the top bar: the round, recent changes in net worth, share prices and stock.

import { h } from "../../lib/dom.js";
import { count, label, money, roundMoney, sharePrice } from "../../lib/format.js";
import { partyIcon } from "../labels.js";

const CHANGE_OVER_ROUNDS = 5;
const MAX_NAMED_PLAYERS = 5; // with more, their icons must do

const quote = (key, ...parts) => h("span.quote", { key }, ...parts);

function playerQuote(table, player, then) {
  const moved = Math.round(player.net_worth - (then?.net_worth[player.id] ?? player.net_worth));
  const [arrow, tone] = moved > 0 ? ["▲", "gain"] : moved < 0 ? ["▼", "loss"] : ["", "muted"];
  return quote(
    player.id,
    partyIcon(table, player.id),
    h(
      "b.truncate",
      { class: table.solvent().length > MAX_NAMED_PLAYERS ? "visually-hidden" : "wide-only" },
      player.name,
    ),
    h("span.numeric", { class: tone }, moved ? `${arrow} ${roundMoney(Math.abs(moved))}` : "–"),
  );
}

export function ticker(table) {
  const { round, round_limit, pool, stock } = table.state;
  const points = table.pointsSoFar();
  const then = points.findLast((point) => point.round <= round - CHANGE_OVER_ROUNDS) ?? points[0];
  const fact = (name, value) => quote(name, h("b", name), h("span.numeric", value));
  const span = Math.max(1, round - (then?.round ?? round));
  return [
    quote(
      "round",
      h("b", "Round"),
      h("span.numeric", round, round_limit ? ` / ${round_limit}` : ""),
    ),
    quote("lately", h("b.muted", `${span}-round change`)),
    table.solvent().map((player) => playerQuote(table, player, then)),
    table.corps().map((corp) => fact(corp.ticker, sharePrice(corp.value_per_share))),
    pool > 0 && fact("Pool", money(pool)),
    Object.entries(stock ?? {}).map(([name, left]) => fact(`${label(name)}s left`, count(left))),
  ];
}
