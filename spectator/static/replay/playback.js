// Moves the table through a game's stored steps, and keeps the page's address on the move on show.

import { sleep } from "../lib/api.js";
import { KEPT_STEPS } from "../table/model.js";

const PAUSE_BETWEEN_MOVES_MS = 550;
const PAUSE_AT_MISTAKE_MS = 3000;
const ADDRESS_PAUSE_MS = 400; // browsers refuse to change the address many times a second

/** Knows the move on show, and plays, pauses and jumps. */
export class Playback {
  #move = 0;
  #run = null; // the current playing; a newer one, or none, stops it
  #isAddressDue = false;
  speed = 1;
  /** The TableView, which is set before the first move is shown. */
  view = null;

  constructor(table, timeline, moments) {
    Object.assign(this, { table, timeline, moments });
    this.last = timeline.steps.length;
    // Back from a dialog returns to an entry whose address may be of an earlier move.
    addEventListener("popstate", () => this.#writeAddress());
  }

  get move() {
    return this.#move;
  }

  get link() {
    const url = new URL(location);
    url.searchParams.set("move", this.#move);
    return url.href;
  }

  get isPlaying() {
    return this.#run !== null;
  }

  /** Stops playing and shows the position after `move` steps. */
  seek(move) {
    this.#run = null;
    const target = Math.max(0, Math.min(this.last, Math.trunc(move) || 0));
    this.table.state = this.timeline.stateAt(target);
    this.table.setSteps(this.timeline.steps.slice(Math.max(0, target - KEPT_STEPS), target));
    this.#show(target);
  }

  /** Goes to the next key moment, or with a `direction` of -1 to the previous, if there is one. */
  seekMoment(direction) {
    const moment = this.moments.beside(this.#move, direction);
    if (moment) this.seek(moment.move);
  }

  /** Starts playing, or pauses. */
  async toggle() {
    if (this.#run) return this.seek(this.#move);
    if (this.#move === this.last) this.seek(0);
    const run = Symbol();
    this.#run = run;
    while (this.#move < this.last) {
      const step = this.timeline.steps[this.#move];
      await this.view.animate(step, this.speed);
      if (this.#run !== run) return;
      this.table.advance(step);
      this.#show(this.#move + 1);
      const isMistake = this.moments.mistakeAt(this.#move);
      await sleep((isMistake ? PAUSE_AT_MISTAKE_MS : PAUSE_BETWEEN_MOVES_MS) / this.speed);
      if (this.#run !== run) return;
    }
    this.seek(this.last);
  }

  #show(move) {
    this.#move = move;
    this.view.show();
    const slider = document.getElementById("slider");
    if (slider) slider.value = move;
    this.#writeAddress();
  }

  #writeAddress() {
    if (this.#isAddressDue) return;
    this.#isAddressDue = true;
    setTimeout(() => {
      this.#isAddressDue = false;
      history.replaceState(history.state, "", this.link);
    }, ADDRESS_PAUSE_MS);
  }
}
