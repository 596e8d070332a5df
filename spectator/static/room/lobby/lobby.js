// The lobby, or waiting room: the code and links, the options, the seats and the Start button.

import { get, patch, post, remove } from "../../lib/api.js";
import { button, byId, h, render } from "../../lib/dom.js";
import { plural } from "../../lib/format.js";
import { attempt } from "../../lib/notice.js";
import { setTitle } from "../../lib/startup.js";
import { postOnce } from "../../lib/unanswered.js";
import { aiBadge } from "../../table/labels.js";
import { copyField } from "../../widgets/copy-field.js";
import { cardsField, textField } from "../../widgets/fields.js";
import { formDialog } from "../../widgets/request-form.js";
import { turnAlertsField } from "../live/turn-alerts.js";
import { editOptions } from "../options-dialog.js";
import { showRules } from "../rules-dialog.js";
import { connectGuide } from "./connect-guide.js";
import { inviteAgent } from "./invite-agent.js";
import { optionSummary } from "./option-summary.js";

const FEWEST_PLAYERS = 2;
const USUAL_BOT = "landlord";

function seatDescription({ kind, bot, host, connected }) {
  if (kind === "bot") return `Bot: ${bot}`;
  const role = kind === "agent" ? "Agent" : host ? "Host" : "Person";
  return `${role}, ${connected ? "connected" : "not connected"}`;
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
        ? [h("p.big-code", { id: "code" }, code), copyField("Link to join", this.links.join_url)]
        : h("p", "The table appears here when the host starts the game."),
      copyField("Link to watch", this.links.watch_url),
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
        room.seats.map((seat, at) => this.#seatRow(seat, at)),
        unused.map((invite) => this.#inviteRow(invite)),
        taken === 0 && h("li.muted", "Nobody yet. Share the code, invite an agent or add a bot."),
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
    const { seats, reserved } = this.room;
    const few = seats.length < FEWEST_PLAYERS;
    const begin = () => attempt(() => post(`${this.api}/start`));
    const unused = reserved > 0 && `Starting now cancels ${plural(reserved, "unused invite")}.`;
    return [
      button("Start the game", begin, ".primary.start", { disabled: few }),
      h("small.hint", few ? "A game needs two players." : unused),
    ];
  }

  #rowButton(verb, name, run) {
    return button(verb, () => attempt(run), ".small", { "aria-label": `${verb} ${name}` });
  }

  #inviteButtons(invite, name) {
    const path = `${this.api}/invites/${invite}`;
    const fields = () => textField("name", "Agent's name", { required: true, value: name });
    const rename = (data) => patch(path, { name: data.get("name") });
    return [
      this.#rowButton("Rename", name ?? "invite", () =>
        formDialog("Rename", fields, "Rename", rename),
      ),
      this.#rowButton("Revoke", name ?? "invite", () => remove(path)),
    ];
  }

  #seatRow(seat, at) {
    const { you } = this.room;
    const unseat = () => remove(`${this.api}/seats/${seat.id}`);
    const tools = () =>
      seat.invite
        ? this.#inviteButtons(seat.invite, seat.name)
        : this.#rowButton("Remove", seat.name, unseat);
    return h(
      "li.row.seat",
      { key: seat.invite ?? seat.name },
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
      ),
      you.host && !seat.host && tools(),
    );
  }

  #inviteRow({ id, name }) {
    return h(
      "li.row.seat",
      { key: id },
      h("span.party-icon.seat-number.vacant"),
      h(
        ".grow",
        h("p.party", h("strong", name ?? "Invited agent"), aiBadge()),
        h("small.hint", "Not joined yet"),
      ),
      this.#inviteButtons(id, name),
    );
  }

  async #addBot() {
    const { bots } = await get("/api/bots");
    const options = bots.map(({ name, blurb }) => ({ value: name, text: name, detail: blurb }));
    const fields = () => [
      cardsField("bot", "Bot", options, { value: USUAL_BOT }),
      textField("name", "Name (optional)"),
    ];
    const add = (data) =>
      postOnce(`${this.api}/bots`, { bot: data.get("bot"), name: data.get("name").trim() || null });
    formDialog("Add a bot", fields, "Add bot", add, { wide: true });
  }
}
