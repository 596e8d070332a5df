// The lobby, or waiting room: the code and links, the options, the seats and the Start button.

import { get, patch, post, remove } from "../../lib/api.js";
import { button, byId, h, render } from "../../lib/dom.js";
import { list, plural, roundMoney } from "../../lib/format.js";
import { attempt } from "../../lib/notice.js";
import { setTitle } from "../../lib/startup.js";
import { postOnce } from "../../lib/unanswered.js";
import { aiBadge } from "../../table/labels.js";
import { copyField } from "../../widgets/copy-field.js";
import { confirmDialog } from "../../widgets/dialog.js";
import { cardsField, textField } from "../../widgets/fields.js";
import { formDialog } from "../../widgets/request-form.js";
import { ownSeatNews } from "../lifecycle/own-seat.js";
import { rejoinButton } from "../lifecycle/rejoin.js";
import {
  firstKeyButton,
  newKeyButton,
  revokeButton,
  roomButtons,
  rowButton,
} from "../lifecycle/room-controls.js";
import { botChoices, USUAL_BOT } from "../live/seat-controls.js";
import { turnAlertsField } from "../live/turn-alerts.js";
import { editOptions } from "../options-dialog.js";
import { showRules } from "../rules-dialog.js";
import { connectGuide } from "./connect-guide.js";
import { inviteAgent } from "./invite-agent.js";
import { optionSummary } from "./option-summary.js";

const FEWEST_PLAYERS = 2;
const NOBODY_YET = "Nobody yet. Share the code, invite an agent or add a bot.";
const THIS_MACHINE = /^(localhost$|127\.|\[::1\])/;

function seatDescription({ kind, bot, host, connected }) {
  if (kind === "bot") return `Bot: ${bot}`;
  const role = kind === "agent" ? "Agent" : host ? "Host" : "Person";
  return `${role}, ${connected ? "connected" : "offline"}`;
}

/** Draws the lobby afresh at each `update`. */
export class Lobby {
  /** `links` is the room as its route answers it; the stream leaves the addresses out. */
  constructor(api, links) {
    Object.assign(this, { api, links });
  }

  update(room) {
    this.room = room;
    setTitle(room.name);
    const panel = (name, content) => h("section.panel.stack", { class: name }, content);
    const agents = room.you.host && panel("guide", connectGuide(this.links.mcp_url));
    const about = h(".stack", panel("share", this.#share()), panel("options", this.#options()));
    render(byId("page"), h(".lobby", about, h(".stack", panel("seats", this.#seats()), agents)));
  }

  #share() {
    const { code } = this.room;
    return [
      h("h2.eyebrow", code ? "Room code" : "You are watching"),
      code
        ? this.#invitation()
        : [
            ownSeatNews(this.room),
            h("p", "The table appears here when the host starts the game."),
            rejoinButton(this.room),
          ],
      copyField("Link to watch", this.links.watch_url),
    ];
  }

  #invitation() {
    // Not `links.join_url`, which a page lacks if its viewer took a seat after it was loaded.
    const join_url = new URL(`../join/${this.room.code}`, this.links.watch_url).href;
    const qr = { src: `${this.api}/join.svg`, alt: "The link to join, as a QR code" };
    return [
      h(".code-and-qr", h("p.big-code", { id: "code" }, this.room.code), h("img.join-qr", qr)),
      THIS_MACHINE.test(new URL(join_url).hostname) &&
        h(
          "small.hint",
          "This address works only on this computer. SETUP.md shows how to share it.",
        ),
      copyField("Link to join", join_url),
    ];
  }

  #options() {
    const { room, api } = this;
    return [
      h("h2", room.game_name),
      optionSummary(room),
      h(
        ".buttons",
        room.you.host && button("Change options", () => attempt(() => editOptions(room, api))),
        button("Read the rules", () => attempt(() => showRules(api))),
      ),
      room.you.host && roomButtons(room),
    ];
  }

  #seats() {
    const { room, api } = this;
    const unused = (room.invites ?? []).filter(({ joined, revoked }) => !joined && !revoked);
    const taken = room.seats.length + room.reserved;
    const full = taken >= room.max_players;
    return [
      h(".spread", h("h2", "Seats"), h("span.numeric.muted", `${taken} / ${room.max_players}`)),
      h(
        "ol.rows",
        room.from
          ? room.from.seats.map((former, at) => this.#takenOverRow(former, at, unused))
          : [
              room.seats.map((seat, at) => this.#seatRow(seat, at)),
              unused.map((invite) => this.#inviteRow(invite)),
              taken === 0 && h("li.muted", NOBODY_YET),
            ],
      ),
      room.you.host
        ? [
            h(
              ".buttons.add-buttons",
              button("Invite an agent", () => inviteAgent(api), "", { disabled: full }),
              button("Add a bot", () => attempt(() => this.#addBot()), "", { disabled: full }),
            ),
            this.#startButton(),
          ]
        : h("p.muted", "Waiting for the host to start."),
      room.you.seat && turnAlertsField(),
    ];
  }

  #startButton() {
    const { seats, reserved, from, max_players } = this.room;
    const few = seats.length < (from ? max_players : FEWEST_PLAYERS);
    const need = from
      ? "Every seat that is not bankrupt needs a player."
      : "A game needs two players.";
    const absent = seats.filter(({ connected }) => !connected).map(({ name }) => name);
    const doubts = [
      reserved > 0 && `Starting now cancels ${plural(reserved, "unused invite")}.`,
      absent.length > 0 && `Not here yet: ${list(absent)}. The game will wait on their turns.`,
    ]
      .filter(Boolean)
      .join(" ");
    const start = () =>
      post(`${this.api}/start`).catch((error) => {
        if (error.code !== "already_started") throw error; // or an earlier press has done it
      });
    const press = () =>
      doubts ? confirmDialog("Start now?", doubts, "Start anyway", start) : attempt(start);
    return [
      button("Start the game", press, ".primary.start", { disabled: few }),
      h("small.hint", few ? need : doubts),
    ];
  }

  #inviteButtons(invite, name, needsKey) {
    const fields = () => textField("name", "Agent's name", { required: true, value: name });
    const rename = (data) => patch(`${this.api}/invites/${invite}`, { name: data.get("name") });
    return [
      rowButton("Rename", name ?? "invite", () => formDialog("Rename", fields, "Rename", rename)),
      needsKey
        ? firstKeyButton(this.room, invite)
        : newKeyButton(this.room, invite, name ?? "the invite"),
      revokeButton(this.room, invite, name ?? "invite"),
    ];
  }

  #seatButtons({ id, uid, name, invite }) {
    const { you } = this.room;
    if (id === you.seat) {
      const text = "Your seat is given up, and you can still watch.";
      const leave = () => post(`${this.api}/leave`);
      return button(
        "Leave",
        () => confirmDialog("Leave the game?", text, "Leave", leave),
        ".small",
      );
    }
    if (!you.host) return null;
    if (invite) return this.#inviteButtons(invite, name);
    const unseat = () => remove(`${this.api}/seats/${uid}`);
    const ask = () => confirmDialog(`Remove ${name}?`, "The seat is freed.", "Remove", unseat);
    return rowButton("Remove", name, ask);
  }

  /** Draws a seat of the position that the game begins at, with whoever takes it over. */
  #takenOverRow({ id, name, net_worth, bankrupt }, at, unused) {
    const was = `Takes over from ${name}, worth ${roundMoney(net_worth)}`;
    const seat = this.room.seats.find((each) => each.id === id);
    const invite = unused.find((each) => each.seat === id);
    if (seat) return this.#seatRow(seat, at, was);
    if (invite) return this.#inviteRow(invite, was);
    return h(
      "li.row.seat",
      { key: id },
      h("span.party-icon.seat-number.vacant"),
      h(
        ".grow",
        h("p.muted", bankrupt ? name : "Not taken yet"),
        h("small.hint", bankrupt ? "Bankrupt by then" : was),
      ),
    );
  }

  #seatRow(seat, at, note) {
    const { you } = this.room;
    return h(
      "li.row.seat",
      { key: seat.uid ?? seat.name },
      h(
        "span.party-icon.seat-number.numeric",
        { vars: { party: `var(--player-${at + 1})` } },
        at + 1,
      ),
      h(
        ".grow",
        h(
          "p.party",
          h("strong", seat.name),
          seat.ai && aiBadge(),
          seat.id === you.seat && h("span.badge.you", "You"),
        ),
        h("small.hint", { class: seat.connected && "connected" }, seatDescription(seat)),
        note && h("small.hint", note),
      ),
      h(".buttons", this.#seatButtons(seat)),
    );
  }

  #inviteRow({ id, name, needs_key }, note) {
    return h(
      "li.row.seat",
      { key: id },
      h("span.party-icon.seat-number.vacant"),
      h(
        ".grow",
        h("p.party", h("strong", name ?? "Invited agent"), aiBadge()),
        h("small.hint", "Not joined yet"),
        note && h("small.hint", note),
      ),
      h(".buttons", this.#inviteButtons(id, name, needs_key)),
    );
  }

  async #addBot() {
    const { bots } = await get("/api/bots");
    const fields = () => [
      cardsField("bot", "Bot", botChoices(bots), { value: USUAL_BOT }),
      textField("name", "Name (optional)"),
    ];
    const add = (data) =>
      postOnce(`${this.api}/bots`, { bot: data.get("bot"), name: data.get("name").trim() || null });
    formDialog("Add a bot", fields, "Add bot", add, { wide: true });
  }
}
