// The home page: joining a room, signing in, hosting, and the lists of your rooms and tournaments.

import { get, post } from "../lib/api.js";
import { button, byId, h, render } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { attempt } from "../lib/notice.js";
import { startPage } from "../lib/startup.js";
import { resumeRequest } from "../room/lifecycle/rejoin.js";
import { accountPanel } from "./account.js";
import { joinPanel } from "./join.js";
import { newRoom } from "./new-room.js";
import { newTournament } from "./new-tournament.js";
import { RoomList } from "./room-list.js";

let me = null;
let tournaments = [];
const rooms = new RoomList(draw);

async function load() {
  [me] = await Promise.all([get("/api/me"), rooms.load()]);
  tournaments = me.user ? (await get("/api/tournaments")).tournaments : [];
  draw();
}

async function signedIn() {
  await load();
  byId("hosting").querySelector("button").focus();
}

async function signOut() {
  await post("/api/sign-out");
  await load();
}

const hostPanel = () => [
  h("h2", "Host a game"),
  h("p.muted", "Open a room for people, agents and bots, or let a tournament rank the machines."),
  h(".buttons", [
    button("New room", () => attempt(() => newRoom(me.user)), ".primary"),
    button("New tournament", () => attempt(newTournament)),
  ]),
];

function tournamentList() {
  const rows = tournaments.map(({ url, name, game, games, games_planned, status }) => {
    const detail = `${label(game)} · ${games} of ${games_planned} games`;
    return h(
      "li.row",
      h("a", { href: url }, name, h("small.hint", detail)),
      h("span.badge", { class: status }, label(status)),
    );
  });
  const title = h("h2", "Your tournaments");
  return rows.length > 0 && h("section.panel.stack", title, h("ul.rows", rows));
}

function draw() {
  const { user } = me;
  render(
    byId("bar-tools"),
    user && [
      h("span.truncate", user.username),
      button("Sign out", () => attempt(signOut), ".small"),
    ],
  );
  render(byId("join"), joinPanel(user, draw));
  render(byId("hosting"), user ? hostPanel() : accountPanel(me.shortest_password, signedIn, draw));
  render(byId("own-lists"), rooms.view(), tournamentList());
}

startPage(load).then(resumeRequest);
// Coming back to the tab, or to the page, the list may be out of date.
document.addEventListener("visibilitychange", () => me && !document.hidden && attempt(load));
