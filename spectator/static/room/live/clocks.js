// Shows the room's decision, auction and offer clocks.

import { h } from "../../lib/dom.js";
import { duration } from "../../lib/format.js";

const URGENT_SECONDS = 10;

/** Counts on from the server's time, so that a wrong local clock does no harm. */
export class Clocks {
  #skew = 0;
  latest = { now: 0, waiting: [], offers: {} };

  /** Learns the server's time from clocks that have just arrived. */
  sync(clocks) {
    if (clocks) this.#skew = clocks.now - Date.now() / 1000;
  }

  /** Shows these clocks, which may have waited for an animation, unless newer ones are on show. */
  set(clocks) {
    if (clocks?.now >= this.latest.now) this.latest = clocks;
  }

  get #now() {
    return this.latest.stopped_at ?? Date.now() / 1000 + this.#skew;
  }

  /** Draws the time left until `deadline`, if there is one. */
  countdown(deadline) {
    if (!deadline) return null;
    const left = Math.ceil(deadline - this.#now);
    const tone = left <= URGENT_SECONDS && "loss";
    return h("span.clock.numeric", { class: tone }, duration(left), h("span.unit", " left"));
  }

  /** Draws how long a seat has left or, with no decision clock, how long it has been awaited. */
  of(seat) {
    const wait = this.latest.waiting.find((each) => each.seat === seat);
    if (!wait) return null;
    return (
      this.countdown(wait.deadline) ?? h("span.clock.numeric", duration(this.#now - wait.since))
    );
  }
}
