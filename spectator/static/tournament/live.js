// A tournament's live page: a game in play, its result, the standings, and then the next game.

import { get } from "../lib/api.js";
import { byId, h, render } from "../lib/dom.js";
import { count, list, plural } from "../lib/format.js";
import { setTitle } from "../lib/startup.js";
import { followTournament, tournamentApi, tournamentPage } from "./follow.js";
import { GameFrame } from "./game-frame.js";
import { figureOf, gamesWon, labelsOf, statusBadge } from "./wording.js";

const CATCH_UP_MS = 10_000; // the longest wait for the board to reach the end of a finished game
const RESULT_MS = 5000;
const STANDINGS_MS = 8000; // between games, and for each screenful of a long table
const ROWS = 10;
const TICK_MS = 500;

let tournament = null;
let problem = "";
let frame = null;
let closeAt = null; // when the frame's game, which is over, gives way to the standings
let standingsSince = Number.NEGATIVE_INFINITY;

/** Returns the game to show: the newest that is moving, or else one that is paused. */
const bestGame = ({ running }) =>
  running.findLast(({ status }) => status === "playing") ??
  running.findLast(({ status }) => status === "paused");

function closeFrame(now) {
  if (frame.isShown) standingsSince = now;
  frame.close();
  frame = closeAt = null;
}

function isFrameDone(now) {
  const game = tournament.running.find(({ room }) => room === frame.game.room);
  if (frame.hasFailed) return true;
  if (game && game.status !== "ended") {
    closeAt = null;
    return game.status === "paused" && bestGame(tournament).status === "playing";
  }
  const wasCutShort = !["running", "ended"].includes(tournament.status);
  closeAt ??= now + CATCH_UP_MS;
  if (frame.showsResult) closeAt = Math.min(closeAt, now + RESULT_MS);
  return wasCutShort || now >= closeAt;
}

function chooseGame() {
  const now = performance.now();
  if (frame && isFrameDone(now)) closeFrame(now);
  const game = bestGame(tournament);
  if (!frame && game && now - standingsSince >= STANDINGS_MS) frame = new GameFrame(game, draw);
}

function news() {
  const { status, waiting_for, entrants } = tournament;
  const labels = labelsOf(tournament);
  const next = bestGame(tournament);
  if (problem) return problem;
  if (status === "ended") {
    const { label, too_close_to_call } = entrants[0];
    return `Finished. ${label} is first${too_close_to_call ? ", though it is too close to call" : ""}.`;
  }
  if (status !== "running") return "Paused. This page carries on when the tournament does.";
  if (next) return `Next: ${list(next.players.map((name) => labels[name]))}.`;
  if (waiting_for.length > 0) return `Waiting for ${list(waiting_for)} to connect.`;
  return "The next game is about to begin.";
}

function standingsTable({ entrants, luck_adjusted, format }) {
  const screens = Math.ceil(entrants.length / ROWS);
  const shownFor = performance.now() - Math.max(0, standingsSince);
  const first = (Math.floor(shownFor / STANDINGS_MS) % screens) * ROWS;
  const [title, field] =
    format === "leaderboard"
      ? ["Strength", "strength"]
      : [luck_adjusted ? "Win share, less luck" : "Win share", "win_share"];
  const row = (entrant) => {
    const [figure, interval] = figureOf(entrant, field);
    return h(
      "tr",
      { key: entrant.name },
      h("td.numeric.rank", entrant.rank),
      h("th", { scope: "row" }, h("span.truncate", entrant.label)),
      h("td.numeric", entrant.rank ? gamesWon(entrant.wins, entrant.games) : "–"),
      h("td.numeric", figure),
      h("td.numeric.muted.interval", interval),
    );
  };
  const head = h(
    "tr",
    h("th", h("span.visually-hidden", "Rank")),
    h("th", "Entrant"),
    h("th.numeric", "Games won"),
    h("th.numeric", title),
    h("th.numeric.interval", "95% interval"),
  );
  const rows = entrants.slice(first, first + ROWS).map(row);
  return h("table.data-table", h("thead", head), h("tbody", rows));
}

function draw() {
  document.body.classList.toggle("shows-game", Boolean(frame?.isShown));
  document.body.classList.toggle("shows-result", Boolean(frame?.showsResult));
  if (!tournament) return render(byId("between"), h("p.lede", { role: "status" }, problem));
  const { name, games, games_planned, game_name } = tournament;
  setTitle("Live", name);
  render(byId("bar-title"), h("span.truncate", name), statusBadge(tournament));
  const link = (text, href) => h("a.button.small", { href, key: text }, text);
  render(
    byId("bar-tools"),
    frame?.isShown && link("This game", `/rooms/${frame.game.room}`),
    link("Results", tournamentPage),
  );
  render(
    byId("between"),
    h("p.eyebrow", `${game_name} · ${count(games)} of ${plural(games_planned, "game")} played`),
    h("h1.truncate", name),
    standingsTable(tournament),
    h("p.lede", { role: "status" }, news()),
  );
}

function tick() {
  if (tournament) chooseGame();
  draw();
}

setInterval(tick, TICK_MS);
followTournament(
  async () => {
    const answer = await get(tournamentApi);
    if (!answer.running) return { status: "unknown" }; // a tunnel or a portal answered instead
    [tournament, problem] = [answer, ""];
    tick();
    return tournament;
  },
  (message) => {
    if (tournament) tournament = { ...tournament, running: [], status: "stopped" };
    problem = `${message} This page keeps trying.`;
  },
);
