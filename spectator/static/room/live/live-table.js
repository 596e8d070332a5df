// Runs the page of a game in progress.

import { get, post, remove } from "../../lib/api.js";
import { button, byId, render } from "../../lib/dom.js";
import { attempt, errorMessage } from "../../lib/notice.js";
import { retryUntilAnswered, setTitle } from "../../lib/startup.js";
import { Table } from "../../table/model.js";
import { TableView } from "../../table/view.js";
import { refreshDialog } from "../../widgets/dialog.js";
import { standInOf } from "../lifecycle/own-seat.js";
import { choosableTiles, chooseTileButton } from "./choose-tile.js";
import { Clocks } from "./clocks.js";
import { controlPanel } from "./control-panel.js";
import { promptFor } from "./prompts.js";
import { Seat } from "./seat.js";
import { talkBox } from "./talk-box.js";
import { topBarButtons } from "./top-bar.js";
import { TurnAlerts } from "./turn-alerts.js";

const RECENT_STEPS = 150;
const TOO_FAR_BEHIND = 12; // steps; beyond this the board jumps instead of walking
const HISTORY_PAUSE_MS = 1500;

/** Queues the stream's steps, animates them in turn, and keeps the viewer's seat up to date. */
export class LiveTable {
  #queue = [];
  #playingQueue = false;
  #historyTimer = 0;
  #alerts = new TurnAlerts();
  clocks = new Clocks();
  /** What the seat is asked, as of the last time that its state matched the table's. */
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
    const [reference, { steps, start }] = await retryUntilAnswered(() =>
      Promise.all(paths.map((path) => get(`${api}/${path}`))),
    );
    const { seats, you } = this.room;
    this.table = Object.assign(new Table(reference, seats), { state, start, you: you.seat });
    this.table.setSteps(steps.filter(({ version }) => version <= state.version));
    this.seat = you.seat && new Seat(this.table, api, () => this.#seatChanged());
    this.view = new TableView(this.table, {
      controlPanel: () => controlPanel(this),
      businessControls: this.#businessControls(),
      talkBox: () => talkBox(this),
      tileButtons: (id) => this.seat && chooseTileButton(this.seat, id),
      markedTiles: () => choosableTiles(this.seat),
    });
    setInterval(() => this.room.status === "playing" && this.view.drawControls(), 1000);
    // A hidden tab's animation may never finish, and the steps behind it would wait.
    document.addEventListener("visibilitychange", () => this.view.show());
    this.update(this.room);
    this.#refreshHistory(0);
  }

  /** Takes a new description of the room: its seats, status and clocks. */
  update(room) {
    this.room = room;
    if (!this.view) return;
    Object.assign(this.table, { seats: room.seats, notices: room.notices, live: true });
    this.clocks.sync(room.clocks);
    this.clocks.set(room.clocks);
    render(byId("bar-tools"), topBarButtons(this));
    this.#seatChanged();
    this.view.draw();
    this.#playQueue();
  }

  /** Queues a step that has arrived. */
  step(step) {
    this.clocks.sync(step.clocks);
    this.#queue.push(step);
    if (this.view) this.#playQueue();
  }

  /** Sends one of the host's commands: "pause", "resume" or "end". */
  command = (name) => attempt(() => post(`${this.api}/${name}`));

  async #playQueue() {
    if (this.#playingQueue) return;
    this.#playingQueue = true;
    while (this.#queue.length > 0) {
      const behind = this.#queue.length;
      const jump = behind > TOO_FAR_BEHIND || document.hidden;
      const steps = this.#queue.splice(0, jump ? behind : 1);
      if (!jump) await this.view.animate(steps[0], 1 + (behind - 1) / 2);
      for (const step of steps) {
        this.table.advance(step);
        this.clocks.set(step.clocks);
      }
      if (!this.table.state.to_act.includes(this.table.you)) this.prompt = null;
      this.view.show();
      this.#refreshHistory();
    }
    this.#playingQueue = false;
    this.seat?.catchUp(`${this.room.status} ${standInOf(this.room)}`);
  }

  /** Fetches the charts' points, at most once in each `pause`. */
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
        errorMessage(error); // the stream reports a lost connection, and the next step asks again
      }
    }, pause);
  }

  #seatChanged() {
    const { seat, room } = this;
    if (seat?.current) {
      this.prompt = promptFor(seat);
      seat.buttonsDrawn();
    }
    const mine = this.prompt && room.status === "playing";
    setTitle(mine && "● Your turn", room.status === "paused" && "Paused", room.name);
    if (!mine) this.#alerts.update(null);
    else if (seat.current) {
      const awaited = `${this.table.state.turn.number} ${seat.state.status}`;
      this.#alerts.update(awaited, room, this.prompt.text);
    }
    this.view.drawControls();
    refreshDialog();
  }

  /** Returns the clocks and buttons that `openBusiness` puts on auctions, offers and votes. */
  #businessControls() {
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
        // A host who is a side of the offer has Withdraw or Decline for that.
        !(seat && [by, answerer].includes(seat.id)) && cancel("Cancel offer", `offers/${id}`),
      ],
    };
  }
}
