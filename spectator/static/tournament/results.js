// The panels of a tournament's results: standings, head to head, bracket and lopsided transfers.

import { h } from "../lib/dom.js";
import { cost, count, list, percent, plural, roundMoney } from "../lib/format.js";

export const panel = (title, ...body) =>
  h("section.panel.stack", { key: title }, h("h2", title), body);

const scroller = (name, table) =>
  h(".scroller", { tabindex: 0, role: "group", "aria-label": name }, table);

const withInterval = (show, value, [low, high]) =>
  h("td.numeric", show(value), h("small.hint", `${show(low)} to ${show(high)}`));

function closeCall({ too_close_to_call: close }) {
  const more = close?.more_deals
    ? `: about ${plural(close.more_deals, "more deal")} would tell`
    : "";
  return close && h("small.hint.too-close", `Too close to call with the next${more}.`);
}

function revisionOf({ player, reference_bot, revision, games_by_revision }) {
  const played = Object.keys(games_by_revision);
  const which = played.length > 1 ? `revisions ${list(played)} played` : `revision ${revision}`;
  return player.toLowerCase() === reference_bot ? which : `based on ${reference_bot}, ${which}`;
}

export function standings({ entrants, stages, luck_adjusted }) {
  const top = Math.max(...entrants.map((entrant) => entrant.win_share_interval[1]));
  const along = (share) => `${Math.max(0, Math.min(100, (100 * share) / top))}%`;
  const paid = entrants.some(({ tokens }) => tokens > 0);
  const lookedUp = entrants
    .filter(({ price_sources }) => price_sources?.includes("genai-prices"))
    .map(({ name }) => name);
  const row = (entrant, at) => {
    const [low, high] = entrant.win_share_interval;
    const range = { low: along(low), high: along(high), at: along(entrant.win_share) };
    const used = entrant.tokens > 0 && plural(entrant.tokens, "token");
    const faults = Object.entries(entrant.faults_by_kind).map(([kind, n]) => `${n} ${kind}`);
    return h(
      "tr",
      { key: entrant.name },
      h("td.numeric.rank", at + 1),
      h(
        "th",
        { scope: "row" },
        h("strong", entrant.name),
        entrant.player !== entrant.name && h("small.hint", entrant.player),
        entrant.revision && h("small.hint", revisionOf(entrant)),
        paid && h("small.hint.spent", `Cost ${cost(entrant.cost_usd)}`, used && ` · ${used}`),
        entrant.deals > 0 && closeCall(entrant),
      ),
      h("td.range-cell.optional-column", entrant.deals > 0 && h("span.range", { vars: range })),
      entrant.deals > 0
        ? [
            withInterval(percent, entrant.win_share, entrant.win_share_interval),
            withInterval(Math.round, entrant.rating, entrant.rating_interval),
          ]
        : [h("td.numeric", "–"), h("td.numeric", "–")],
      h("td.numeric.optional-column", count(entrant.games)),
      h("td.numeric.optional-column", { title: faults.join(", ") }, count(entrant.faults)),
      paid &&
        h("td.numeric.optional-column", cost(entrant.cost_usd), used && h("small.hint", used)),
    );
  };
  const head = h(
    "tr",
    h("th", h("span.visually-hidden", "Rank")),
    h("th", "Entrant"),
    h("th.optional-column", `Win share, 0 to ${percent(top)}`),
    h("th.numeric", "Wins"),
    h("th.numeric", "Rating"),
    h("th.numeric.optional-column", "Games"),
    h("th.numeric.optional-column", "Faults"),
    paid && h("th.numeric.optional-column", "Cost"),
  );
  return panel(
    "Standings",
    scroller(
      "Standings",
      h("table.data-table.entrants", h("thead", head), h("tbody", entrants.map(row))),
    ),
    h(
      "small.hint",
      stages.length > 0 && "Places follow the bracket. ",
      "Ranges are 95% intervals over deals. Ratings are on the Elo scale.",
      luck_adjusted && " Win shares are adjusted for the luck of the dice and cards.",
      lookedUp.length > 0 && ` Prices for ${list(lookedUp)} are from genai-prices.`,
    ),
  );
}

export function headToHead({ entrants, head_to_head, games }) {
  if (games === 0) return null;
  const cell = (record) => {
    if (!record?.games) return h("td.numeric.muted", "–");
    const vars = {
      tone: record.share > 0.5 ? "var(--gain)" : "var(--loss)",
      strength: percent(Math.abs(record.share - 0.5) * 0.7),
    };
    const title = `Ahead in ${record.ahead} of ${plural(record.games, "game")}`;
    return h("td.numeric", { vars, title }, percent(record.share));
  };
  const name = (entrant, at) => h("span.truncate", `${at + 1}. ${entrant.name}`);
  const row = (entrant, at) =>
    h(
      "tr",
      h("th", { scope: "row" }, name(entrant, at)),
      entrants.map((rival) => cell(head_to_head[entrant.name]?.[rival.name])),
    );
  const columns = entrants.map((rival, at) =>
    h("th.numeric", { title: rival.name }, `v ${at + 1}`),
  );
  const head = h("thead", h("tr", h("th", "Entrant"), columns));
  return panel(
    "Head to head",
    scroller(
      "Head to head",
      h("table.data-table.head-to-head", head, h("tbody", entrants.map(row))),
    ),
    h("small.hint", "How often the entrant finished above each rival at the same table."),
  );
}

export const stageName = ({ stage, tables }) => (tables.length === 1 ? "Final" : `Stage ${stage}`);

function bracketTable({ entrants, win_shares, advanced, too_close_to_call }, prize) {
  const begun = win_shares.some((share) => share > 0);
  const seat = (name, at) =>
    h(
      "li.row",
      h("span", name),
      advanced.includes(name) && h("span.badge.gain", prize),
      begun && h("span.numeric.share", percent(win_shares[at])),
    );
  return h(
    ".panel",
    h("ol.rows", entrants.map(seat)),
    too_close_to_call && h("small.hint.too-close", "The cut was too close to call."),
  );
}

export function bracket({ stages }) {
  const column = (stage) =>
    h(
      ".stack",
      h("h3.eyebrow", stageName(stage)),
      stage.tables.map((table) =>
        bracketTable(table, stage.tables.length > 1 ? "Through" : "Winner"),
      ),
    );
  return (
    stages.length > 0 &&
    panel(
      "Bracket",
      h(".columns.bracket", stages.map(column)),
      h("small.hint", "Each table's win shares. Its better half goes on."),
    )
  );
}

export function lopsidedTransfers({ lopsided_transfers: transfers }) {
  const line = ({ from, to, count: times, value }) =>
    h(
      "li.row",
      h(
        ".grow",
        h("strong", from),
        " to ",
        h("strong", to),
        h("small.hint", plural(times, "transfer")),
      ),
      h("span.numeric", roundMoney(value)),
    );
  return (
    transfers.length > 0 &&
    panel(
      "Lopsided transfers",
      h("ul.rows", transfers.map(line)),
      h(
        "small.hint",
        "What one gave the other beyond what it got back. It can be weak play, or collusion.",
      ),
    )
  );
}
