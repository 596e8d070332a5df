// The home page: joining a room, signing in, hosting, and the lists of your rooms and tournaments.

import { get, post } from "../lib/api.js";
import { button, byId, h, render } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { attempt } from "../lib/notice.js";
import { startPage } from "../lib/startup.js";
import { STATUSES } from "../table/wording.js";
import { accountPanel } from "./account.js";
import { joinPanel } from "./join.js";
import { newRoom } from "./new-room.js";
import { newTournament } from "./new-tournament.js";

let me = null;
let tournaments = [];

async function load() {
  me = await get("/api/me");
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

function listPanel(title, entries) {
  const rows = entries.map(({ url, name, detail, status }) =>
    h(
      "li.row",
      h("a", { href: url }, name, h("small.hint", detail)),
      h("span.badge", { class: status }, STATUSES[status] ?? label(status)),
    ),
  );
  return rows.length > 0 && h("section.panel.stack", h("h2", title), h("ul.rows", rows));
}

const roomEntry = (room) => ({
  ...room,
  url: `/rooms/${room.id}`,
  detail: [label(room.game), room.host && "hosting", room.seat && "seated"]
    .filter(Boolean)
    .join(" · "),
});

const tournamentEntry = (each) => ({
  ...each,
  detail: `${label(each.game)} · ${each.games} of ${each.games_planned} games`,
});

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
  render(
    byId("own-lists"),
    listPanel("Your rooms", me.rooms.map(roomEntry)),
    listPanel("Your tournaments", tournaments.map(tournamentEntry)),
  );
}

startPage(load);
