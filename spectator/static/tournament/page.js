// A tournament's page, which polls the server every few seconds.

import { get, post, remove } from "../lib/api.js";
import { button, byId, h, render } from "../lib/dom.js";
import { cost, count, label, list, plural } from "../lib/format.js";
import { attempt } from "../lib/notice.js";
import { setTitle, startPage } from "../lib/startup.js";
import { confirmDialog } from "../widgets/dialog.js";
import { pager } from "../widgets/pager.js";
import { tournamentApi as api, followTournament, tournamentPage } from "./follow.js";
import { remoteEntrants } from "./remote-entrants.js";
import { bracket, headToHead, lopsidedTransfers, panel, stageName, standings } from "./results.js";
import { labelsOf, statusBadge } from "./wording.js";

const GAMES_PER_PAGE = 10;
const DOWNLOADS = { "report.html": "Report", "results.json": "JSON", "games.csv": "CSV" };

let offset = 0;

async function load() {
  // In this order, or an ended tournament could be left with a list that lacks its last games.
  const tournament = await get(api);
  const finished = await get(`${api}/games?offset=${offset}&limit=${GAMES_PER_PAGE}`);
  draw(tournament, finished);
  return tournament;
}

const command = (name) => () => attempt(() => post(`${api}/${name}`).then(load));

function hostTools({ status, name }) {
  const erase = () => remove(api).then(() => location.assign("/"));
  const ask = () =>
    confirmDialog(`Delete ${name}?`, "Its games and results go too.", "Delete", erase);
  return [
    status === "running" && button("Stop", command("stop"), ".small", { key: "run" }),
    ["stopped", "set_aside"].includes(status) &&
      button("Resume", command("resume"), ".small", { key: "run" }),
    button("Delete", ask, ".small", { key: "delete" }),
  ];
}

const stoppedText = ({ can_control }) =>
  can_control
    ? "You have stopped this tournament. Resume carries on from where it was."
    : "The host has stopped this tournament. These are the results so far; if it is resumed, " +
      "this page carries on by itself.";

function heading(tournament) {
  const { games, games_planned, budget_usd, cost_usd, reason, waiting_for } = tournament;
  const spent = `Cost ${cost(cost_usd)}${budget_usd ? ` of ${cost(budget_usd)}` : ""}`;
  const per = tournament.stages.length ? "a table" : "each";
  const deals = `${plural(tournament.deals, "deal")} ${per}`;
  const about = [tournament.game_name, label(tournament.format), deals];
  const download = ([file, text]) =>
    h("a.button.small", { href: `${api}/${file}`, download: "" }, text);
  return h(
    "header",
    h("p.eyebrow", about.join(" · ")),
    h("h1", tournament.name),
    h("progress", { max: games_planned, value: games, "aria-label": "Games played" }),
    h(
      ".spread.muted",
      h("span", `${count(games)} of ${plural(games_planned, "game")}`),
      (cost_usd !== 0 || budget_usd > 0) && h("span", spent),
    ),
    reason && h("p.warning", reason),
    tournament.status === "stopped" && h("p.warning", { role: "status" }, stoppedText(tournament)),
    waiting_for.length > 0 && h("p", `Waiting for ${list(waiting_for)} to connect.`),
    h(
      ".buttons",
      tournament.status === "ended"
        ? Object.entries(DOWNLOADS).map(download)
        : h("a.button.small", { href: `${tournamentPage}/live`, key: "live" }, "Follow live"),
    ),
  );
}

const gameRow = (id, title, detail, link) =>
  h("li.row", { key: id }, h(".grow", title, h("small.hint", detail)), link);

function runningGames({ running, status }, labels) {
  const row = ({ id, deal, round, players, status, watch_url }) =>
    gameRow(id, list(players.map((name) => labels[name])), `Deal ${deal} · Round ${round}`, [
      status === "paused" && h("span.badge.paused", "Paused"),
      h("a.button.small", { href: watch_url }, "Watch"),
    ]);
  const rows = running.length ? running.map(row) : h("li.muted", "Between games.");
  return status === "running" && panel("Being played", h("ul.rows.games", rows));
}

function finishedGames({ total, games }, { stages, format }, labels) {
  const named = (names) => list(names.map((name) => labels[name]));
  const row = ({ id, stage, deal, players, winners, rounds, replay_url, why_no_replay }) => {
    const beaten = players.map(({ name }) => name).filter((name) => !winners.includes(name));
    const title = [h("strong", named(winners)), beaten.length ? ` beat ${named(beaten)}` : " tied"];
    const link = replay_url && h("a.button.small", { href: replay_url }, "Replay");
    const detail = [
      // Each stage of a knockout, and each run of a leaderboard, numbers its deals from 1.
      stages[stage - 1] && stageName(stages[stage - 1]),
      format === "leaderboard" && `Run ${stage}`,
      `Deal ${deal}`,
      plural(rounds, "round"),
      why_no_replay ?? id,
    ];
    return gameRow(id, title, detail.filter(Boolean).join(" · "), link);
  };
  const turnTo = (next) => {
    offset = next;
    attempt(load);
  };
  const pages = pager({ offset, size: GAMES_PER_PAGE, total }, turnTo);
  return total > 0 && panel("Finished games", h("ul.rows.games", games.map(row)), pages);
}

function draw(tournament, finished) {
  const labels = labelsOf(tournament);
  setTitle(tournament.name);
  render(byId("bar-title"), h("span.truncate", "Tournament"), statusBadge(tournament));
  render(byId("bar-tools"), tournament.can_control && hostTools(tournament));
  const page = [
    heading(tournament),
    remoteEntrants(tournament, api, load),
    bracket(tournament, labels),
    standings(tournament),
    runningGames(tournament, labels),
    headToHead(tournament),
    lopsidedTransfers(tournament, labels),
    finishedGames(finished, tournament, labels),
  ];
  render(byId("page"), h(".stack.tournament", page));
}

function showMissing() {
  render(byId("bar-tools"));
  const why = "It has been deleted, or its command has stopped. If it resumes, so does this page.";
  render(
    byId("page"),
    h(
      ".error-page.stack",
      { role: "alert" },
      h("h1", "The tournament is not here"),
      h("p.lede", why),
    ),
  );
}

startPage(async () => {
  const loaded = [await load()];
  followTournament(() => loaded.pop() ?? load(), showMissing);
});
