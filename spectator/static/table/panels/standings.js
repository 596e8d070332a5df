// The standings: who is ahead and why, and the list of corporations.

import { rentText } from "../../board/rent-text.js";
import { h } from "../../lib/dom.js";
import { percent, plural, roundMoney } from "../../lib/format.js";
import { bankruptcyText } from "../bankruptcies.js";
import { showCorporation, showPlayer } from "../detail-dialogs.js";
import { aiBadge, colourOf, deedStrip, partyIcon } from "../labels.js";
import { seatStatus } from "../seat-status.js";

const ASSETS = ["deeds", "shares", "items", "cash"];

const CLEAR_EDGE = 0.1; // in win probability

const debtOf = ({ worth }) => (worth.loans ?? 0) + (worth.claims ?? 0);
const assetsOf = ({ worth }) => ASSETS.reduce((sum, part) => sum + (worth[part] ?? 0), 0);

function whyAhead(table, [leader, second]) {
  const gap = leader.net_worth - second.net_worth;
  if (second.bankrupt) return [h("strong", leader.name), " is the last one standing."];
  if (gap < 1) return "Level at the top. Net worth is all that you hold, less debt.";
  const edge = (part) => (leader.worth[part] ?? 0) - (second.worth[part] ?? 0);
  const edges = [
    ["more in property", edge("deeds")],
    ["more in shares", edge("shares")],
    ["more in items", edge("items")],
    ["more cash", edge("cash")],
    ["less debt", debtOf(second) - debtOf(leader)],
  ];
  const [reason, amount] = edges.reduce((best, each) => (each[1] > best[1] ? each : best));
  const verb = table.state.ending ? "finished" : "is";
  return [
    h("strong", leader.name),
    ` ${verb} ${roundMoney(gap)} ahead, with ${roundMoney(amount)} ${reason}.`,
  ];
}

/** Names the likeliest winner if that is not the leader, which is when a watcher wonders. */
function favourite(table, ranked, win) {
  const best = ranked.reduce((one, other) => (win[other.id] > win[one.id] ? other : one));
  if (table.state.ending || !(win[best.id] - win[ranked[0].id] > CLEAR_EDGE)) return null;
  const owners = [best.id, ...table.chairedBy(best.id).map(({ ticker }) => ticker)];
  const rent = ({ id }) => table.state.deeds[id].rent;
  const [top] = owners.flatMap(table.tilesOf).toSorted((a, b) => rent(b) - rent(a));
  const why = top ? `, with rents up to ${rentText(table.reference, top.id, rent(top))}` : "";
  return [" ", h("strong", best.name), ` is likelier to win${why}.`];
}

function worthBar(player, scale) {
  const width = (amount) => `${(100 * amount) / scale}%`;
  const parts = ASSETS.map((part) =>
    h(`i.${part}`, { vars: { size: width(player.worth[part] ?? 0) } }),
  );
  const debt = width(Math.min(debtOf(player), assetsOf(player)));
  return h(
    "span.worth-bar",
    { "aria-hidden": "true" },
    parts,
    h("i.debt", { vars: { size: debt } }),
  );
}

function holdings(table, player) {
  return [
    h("span.numeric", roundMoney(player.cash), h("span.muted.unit", " cash")),
    debtOf(player) > 0 &&
      h("span.numeric.loss", roundMoney(debtOf(player)), h("span.unit", " debt")),
    h("span.visually-hidden", plural(table.tilesOf(player.id).length, "deed")),
    deedStrip(table, player.id),
  ];
}

function playerRow(table, player, win, scale, highlight) {
  const { id } = player;
  const over = table.state.ending;
  const seat = table.seats.find((each) => each.id === id);
  const status = table.live && !over && !player.bankrupt && seatStatus(seat);
  const row = h(
    "button.standing",
    {
      type: "button",
      class: player.bankrupt ? "bankrupt" : !over && table.state.turn.seat === id && "has-turn",
      vars: { party: colourOf(table, id) },
      onclick: () => showPlayer(table, id),
      ...highlight(id),
    },
    h("span.rank.numeric", player.rank),
    partyIcon(table, id),
    h(
      "span.standing-name",
      h("strong.truncate", { title: player.name }, player.name),
      table.isAi(id) && aiBadge(),
      id === table.you && h("span.badge.you", "You"),
      player.in_jail && !player.bankrupt && h("span.badge.loss", "Jail"),
      status && h("span.badge", status),
    ),
    // The log's sentences have the name, so a published label goes beside it and not in its place.
    seat?.label && seat.label !== player.name && h("span.seat-label.truncate", seat.label),
    player.bankrupt
      ? [h("span.badge", "Bankrupt"), h("span.bankruptcy", bankruptcyText(table, player))]
      : [
          h("span.net-worth.numeric", roundMoney(player.net_worth)),
          h("span.holdings", holdings(table, player)),
          !over &&
            win !== undefined &&
            h("span.odds.numeric", percent(win), h("span.unit", " win")),
          worthBar(player, scale),
        ],
  );
  return h("li", { key: id }, row);
}

const legend = (parts) =>
  h(
    "p.legend",
    { "aria-hidden": "true" },
    parts.map((part) => h("span", h(`i.${part}`), part)),
  );

/**
 * Draws the standings. `highlight(party)` returns handlers that light up its deeds on the board.
 */
export function standingsPanel(table, highlight) {
  const ranked = table.ranked();
  const { win } = table.pointsSoFar().at(-1);
  const scale = Math.max(1, ...ranked.map(assetsOf));
  const used = ASSETS.filter((part) => ranked.some((player) => player.worth[part] > 0));
  return [
    h(
      ".spread.panel-head",
      h("h2.eyebrow", table.state.ending ? "Final standings" : "Standings"),
      h("span.eyebrow", "Net worth"),
    ),
    h("p.lead-summary", whyAhead(table, ranked), favourite(table, ranked, win)),
    h(
      "ol.standings",
      ranked.map((player) => playerRow(table, player, win[player.id], scale, highlight)),
    ),
    legend(ranked.some(debtOf) ? [...used, "debt"] : used),
  ];
}

export function corporationsPanel(table, highlight) {
  const row = (corp) =>
    h(
      "button.standing.corp",
      {
        type: "button",
        onclick: () => showCorporation(table, corp.ticker),
        ...highlight(corp.ticker),
      },
      partyIcon(table, corp.ticker),
      h(
        "span.standing-name",
        h("strong.numeric", corp.ticker),
        h("small.truncate.muted", corp.chairman ? table.name(corp.chairman) : "No chairman"),
        deedStrip(table, corp.ticker),
      ),
      h("span.net-worth.numeric", roundMoney(corp.nav)),
    );
  const rows = table.corps().map((corp) => h("li", { key: corp.ticker }, row(corp)));
  const head = [h("h2.eyebrow", "Corporations"), h("span.eyebrow", "Net assets")];
  return rows.length > 0 && [h(".spread.panel-head", head), h("ul.standings", rows)];
}
