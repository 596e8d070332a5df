// A game in progress: steps in, animation, and the viewer's seat kept in time with it.

import { get, post, remove } from "../../lib/api.js";
import { button, byId, h, render } from "../../lib/dom.js";
import { attempt, explain, wordRefusals } from "../../lib/notice.js";
import { persist, setTitle } from "../../lib/startup.js";
import { Table } from "../../table/model.js";
import { TableView } from "../../table/view.js";
import { refreshSheet } from "../../widgets/dialog.js";
import { Clocks } from "./clocks.js";
import { dock } from "./control-panel.js";
import { barTools } from "./host-controls.js";
import { chooseTileButton } from "./move-buttons.js";
import { promptFor } from "./prompts.js";
import { Seat } from "./seat.js";

const RECENT_STEPS = 150;
const TOO_FAR_BEHIND = 12; // steps; beyond this the board jumps instead of walking
const HISTORY_PAUSE_MS = 1500;

export class LiveTable {
  #queue = [];
  #draining = false;
  #historyTimer = 0;
  clocks = new Clocks();
  /** What the seat is asked, as of the last moment at which its state matched the table's. */
  prompt = null;

  constructor(api, room) {
    Object.assign(this, { api, room });
  }

  /** Loads the rest of what the page shows. Steps may arrive meanwhile. */
  async open() {
    const { api } = this;
    const { state } = this.room;
    const after = Math.max(0, state.version - RECENT_STEPS);
    const paths = ["reference", `steps?after=${after}&limit=${RECENT_STEPS}`];
    const [reference, { steps }] = await persist(() =>
      Promise.all(paths.map((path) => get(`${api}/${path}`))),
    );
    const { seats, you } = this.room;
    this.table = Object.assign(new Table(reference, seats), { state, you: you.seat });
    this.table.remember(steps.filter(({ version }) => version <= state.version));
    wordRefusals(this.table.inWords);
    this.seat = you.seat && new Seat(this.table, api, () => this.#seatChanged());
    this.view = new TableView(this.table, {
      dock: () => dock(this),
      floor: this.#floorTools(),
      talkBox: () => this.#talkBox(),
      tileButtons: (id) => this.seat && chooseTileButton(this.seat, id),
    });
    setInterval(() => this.room.status === "playing" && this.view.drawControls(), 1000);
    this.update(this.room);
    this.#refreshHistory(0);
  }

  update(room) {
    this.room = room;
    if (!this.view) return;
    this.table.seats = room.seats;
    this.clocks.sync(room.clocks);
    this.clocks.set(room.clocks);
    render(byId("bar-tools"), barTools(this));
    this.#seatChanged();
    this.view.draw();
    this.#drain();
  }

  step(step) {
    this.clocks.sync(step.clocks);
    this.#queue.push(step);
    if (this.view) this.#drain();
  }

  command = (name) => attempt(() => post(`${this.api}/${name}`));

  async #drain() {
    if (this.#draining) return;
    this.#draining = true;
    while (this.#queue.length > 0) {
      const behind = this.#queue.length;
      const steps = this.#queue.splice(0, behind > TOO_FAR_BEHIND ? behind : 1);
      if (steps.length === 1) await this.view.animate(steps[0], 1 + (behind - 1) / 2);
      for (const step of steps) {
        this.table.advance(step);
        this.clocks.set(step.clocks);
      }
      if (!this.table.state.to_act.includes(this.table.you)) this.prompt = null;
      this.view.show();
      this.#refreshHistory();
    }
    this.#draining = false;
    this.seat?.catchUp(this.room.status);
  }

  #refreshHistory(pause = HISTORY_PAUSE_MS) {
    this.#historyTimer ||= setTimeout(async () => {
      this.#historyTimer = 0;
      try {
        const { points } = await get(`${this.api}/history`);
        // The last point is the server's "now", which the animation may not have reached.
        points.at(-1).version = Math.min(points.at(-1).version, this.table.state.version);
        this.table.points = points;
        this.view.draw();
      } catch (error) {
        explain(error); // the stream reports a lost connection, and the next step asks again
      }
    }, pause);
  }

  #seatChanged() {
    const { seat, room } = this;
    if (seat?.current) this.prompt = promptFor(seat);
    const mine = this.prompt && room.status === "playing";
    setTitle(mine && "● Your turn", room.status === "paused" && "Paused", room.name);
    this.view.drawControls();
    refreshSheet();
  }

  #talkBox() {
    const { seat, table } = this;
    if (!seat || seat.player.bankrupt || table.state.ending || !table.options.table_talk) return;
    const onsubmit = (event) => {
      event.preventDefault();
      const { text } = event.target.elements;
      const said = text.value;
      attempt(async () => {
        await seat.act("say", { text: said });
        if (text.value === said) text.value = "";
      });
    };
    const props = { name: "text", required: true, autocomplete: "off" };
    return h(
      "form.talk",
      { onsubmit },
      h("input", { ...props, placeholder: "Say something", "aria-label": "Table talk" }),
      h("button", "Say"),
    );
  }

  #floorTools() {
    const { seat, clocks } = this;
    const small = (text, run) => button(text, run, ".small", { key: text });
    const cancel = (text, path) =>
      this.room.you.host && small(text, () => attempt(() => remove(`${this.api}/${path}`)));
    return {
      auctionClock: () => clocks.countdown(clocks.latest.auction),
      offerClock: (id) => clocks.countdown(clocks.latest.offers[id]),
      auctionButtons: () => [cancel("Cancel auction", "auction")],
      voteButtons: ({ id }) => [cancel("Cancel vote", `offers/${id}`)],
      offerButtons: ({ id, by, answerer }) => [
        seat?.id === answerer && small("Review", () => seat.open("accept_trade", { offer: id })),
        seat?.id === by && small("Withdraw", () => seat.play("decline_trade", { offer: id })),
        cancel("Cancel offer", `offers/${id}`),
      ],
    };
  }
}
