// The panels of a tournament's results: standings, head to head, bracket and lopsided transfers.

import { h } from "../lib/dom.js";
import { capitalize, cost, count, list, percent, plural, roundMoney } from "../lib/format.js";
import { figureOf, gamesWon } from "./wording.js";

export const panel = (title, ...body) =>
  h("section.panel.stack", { key: title }, h("h2", title), body);

const scroller = (name, table) =>
  h(".scroller", { tabindex: 0, role: "group", "aria-label": name }, table);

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

/** Returns the title of the column of bars, and `of(entrant)` to draw one on their common axis. */
function rangeBars(entrants, byStrength) {
  const field = byStrength ? "strength" : "win_share";
  const drawn = entrants.filter((entrant) => entrant.rank && entrant[field] !== null);
  const ends = drawn.flatMap((entrant) => entrant[`${field}_interval`]);
  const [least, most] = [byStrength ? Math.min(...ends) : 0, Math.max(...ends)];
  const along = (value) => `${(100 * (value - least)) / (most - least || 1)}%`;
  const axis = byStrength
    ? `Strength, ${Math.round(least)} to ${Math.round(most)}`
    : `Win share, 0 to ${percent(most)}`;
  const of = (entrant) => {
    if (!drawn.includes(entrant)) return null;
    const [low, high] = entrant[`${field}_interval`].map(along);
    return h("span.range", { vars: { low, high, at: along(entrant[field]) } });
  };
  return { title: drawn.length > 0 ? axis : h("span.visually-hidden", "Range"), of };
}

export function standings({ entrants, stages, luck_adjusted, format, anchor, games }) {
  const byStrength = format === "leaderboard";
  const scale = byStrength ? "strength" : "rating";
  // A phone has room only for the figure that the places follow.
  const column = (field) => ({
    class: field === (byStrength ? "win_share" : scale) && "optional-column",
  });
  const bars = rangeBars(entrants, byStrength);
  const paid = entrants.some(({ tokens }) => tokens > 0);
  const lookedUp = entrants
    .filter(({ price_sources }) => price_sources?.includes("genai-prices"))
    .map(({ label }) => label);
  const row = (entrant) => {
    const figure = (field) => {
      const [value, interval] = figureOf(entrant, field);
      return h("td.numeric", column(field), value, h("small.hint", interval));
    };
    const used = entrant.tokens > 0 && plural(entrant.tokens, "token");
    const faults = Object.entries(entrant.faults_by_kind).map(([kind, n]) => `${n} ${kind}`);
    return h(
      "tr",
      { key: entrant.name },
      h("td.numeric.rank", entrant.rank),
      h(
        "th",
        { scope: "row" },
        h("strong", entrant.label),
        entrant.retired && h("span.badge", "Retired"),
        entrant.player !== entrant.name && h("small.hint", entrant.player),
        entrant.revision && h("small.hint", revisionOf(entrant)),
        paid && h("small.hint.spent", `Cost ${cost(entrant.cost_usd)}`, used && ` · ${used}`),
        entrant.deals > 0 && closeCall(entrant),
      ),
      h("td.range-cell.optional-column", bars.of(entrant)),
      h("td.numeric.games-won", entrant.rank ? gamesWon(entrant.wins, entrant.games) : "–"),
      figure("win_share"),
      figure(scale),
      h("td.numeric.optional-column", { title: faults.join(", ") }, count(entrant.faults)),
      paid &&
        h("td.numeric.optional-column", cost(entrant.cost_usd), used && h("small.hint", used)),
    );
  };
  const head = h(
    "tr",
    h("th", h("span.visually-hidden", "Rank")),
    h("th", "Entrant"),
    h("th.optional-column", bars.title),
    h("th.numeric", "Games won"),
    h("th.numeric", column("win_share"), luck_adjusted ? "Win share, less luck" : "Win share"),
    h("th.numeric", column(scale), capitalize(scale)),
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
      games === 0 && "Nobody has a place until a game has finished. ",
      stages.length > 0 && "Places follow the bracket. ",
      byStrength && "Places follow strength, which allows for whom each entrant met. ",
      `Ranges are 95% intervals. ${capitalize(scale)}s are on the Elo scale`,
      anchor ? `, with revision ${anchor.revision} of ${anchor.name} at 1500.` : ".",
      luck_adjusted && " Win shares are adjusted for the luck of the dice and cards.",
      lookedUp.length > 0 && ` Prices for ${list(lookedUp)} are from genai-prices.`,
    ),
  );
}

export function headToHead({ entrants: all, head_to_head, games }) {
  if (games === 0) return null;
  const entrants = all.filter(({ rank }) => rank);
  const cell = (record) => {
    if (!record?.games) return h("td.numeric.muted", "–");
    const vars = {
      tone: record.share > 0.5 ? "var(--gain)" : "var(--loss)",
      strength: percent(Math.abs(record.share - 0.5) * 0.7),
    };
    const title = `Ahead in ${record.ahead} of ${plural(record.games, "game")}`;
    return h("td.numeric", { vars, title }, percent(record.share));
  };
  const name = (entrant, at) => h("span.truncate", `${at + 1}. ${entrant.label}`);
  const row = (entrant, at) =>
    h(
      "tr",
      h("th", { scope: "row" }, name(entrant, at)),
      entrants.map((rival) => cell(head_to_head[entrant.name]?.[rival.name])),
    );
  const columns = entrants.map((rival, at) =>
    h("th.numeric", { title: rival.label }, `v ${at + 1}`),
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

function bracketTable(table, prize, labels) {
  const { entrants, games, wins, win_shares, advanced, too_close_to_call } = table;
  const seat = (name, at) =>
    h(
      "li.row",
      h("span", labels[name]),
      advanced.includes(name) && h("span.badge.gain", prize),
      games > 0 && h("span.numeric.muted.games-won", gamesWon(wins[at], games)),
      games > 0 && h("span.numeric.share", percent(win_shares[at])),
    );
  return h(
    ".panel",
    h("ol.rows", entrants.map(seat)),
    too_close_to_call && h("small.hint.too-close", "The cut was too close to call."),
  );
}

export function bracket({ stages, luck_adjusted }, labels) {
  const column = (stage) =>
    h(
      ".stack",
      h("h3.eyebrow", stageName(stage)),
      stage.tables.map((table) =>
        bracketTable(table, stage.tables.length > 1 ? "Through" : "Winner", labels),
      ),
    );
  return (
    stages.length > 0 &&
    panel(
      "Bracket",
      h(".columns.bracket", stages.map(column)),
      h(
        "small.hint",
        "Games won at each table, and the win share",
        luck_adjusted && " once the luck of the dice and cards is taken off",
        ". The better half by win share goes on.",
      ),
    )
  );
}

export function lopsidedTransfers({ lopsided_transfers: transfers }, labels) {
  const line = ({ from, to, count: times, value }) =>
    h(
      "li.row",
      h(
        ".grow",
        h("strong", labels[from]),
        " to ",
        h("strong", labels[to]),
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
