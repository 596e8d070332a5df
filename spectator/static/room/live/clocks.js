// The room's clocks, counted on from the server's time so that a wrong local clock does no harm.

import { h } from "../../lib/dom.js";
import { duration } from "../../lib/format.js";

const URGENT_SECONDS = 10;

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

  countdown(deadline) {
    if (!deadline) return null;
    const left = Math.ceil(deadline - this.#now);
    const tone = left <= URGENT_SECONDS && "loss";
    return h("span.clock.figure", { class: tone }, duration(left), h("span.word", " left"));
  }

  /** How long a seat has left or, with no decision clock, how long it has been awaited. */
  of(seat) {
    const wait = this.latest.waiting.find((each) => each.seat === seat);
    if (!wait) return null;
    return (
      this.countdown(wait.deadline) ?? h("span.clock.figure", duration(this.#now - wait.since))
    );
  }
}
