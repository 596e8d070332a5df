// Animates a step's events on the board: moving tokens, flashing tiles and floating payments.

import { svg } from "../lib/dom.js";
import { money } from "../lib/format.js";

const STEP_MS = 95;
const LONGEST_WALK_MS = 1400;
const JUMP_MS = 450;
const DICE_MS = 280;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class EventAnimator {
  element = svg("g", { class: "board-effects", "aria-hidden": "true" });
  #run = 0;
  #current;

  constructor(tokens, views, textSize) {
    Object.assign(this, { tokens, views, textSize });
  }

  /** Cancels the animation in progress, and the events still to be played. */
  stop() {
    this.#run += 1;
    this.#current?.cancel();
  }

  /** Animates the events in order, and resolves when they are done or stopped. */
  async play(events, speed) {
    this.stop();
    const run = this.#run;
    for (const event of events) {
      const pace = reducedMotion.matches || document.hidden || !(speed > 0) ? 0 : 1 / speed;
      this.#current = this.#animate(event, pace);
      if (this.#current) await ended(this.#current);
      if (run !== this.#run) return;
    }
  }

  /** Starts one event's animation. Returns it if the next event must wait for it. */
  #animate(event, pace) {
    if (event.type === "moved" || event.type === "jailed") {
      const route = event.route ?? [];
      const duration = Math.min(LONGEST_WALK_MS, route.length * STEP_MS) || JUMP_MS;
      return this.tokens.move(event.seat, event.to, route, duration * pace);
    }
    if (!pace) return undefined;
    if (event.type === "rolled") return this.element.animate([], DICE_MS * pace);
    if (event.type === "bought") this.#flash(event.tile, pace);
    if (event.type === "built") for (const id of Object.keys(event.levels)) this.#flash(id, pace);
    if (event.type === "paid") {
      this.#floatAmount(event.payer, `−${money(event.amount)}`, "is-loss", pace);
      this.#floatAmount(event.payee, `+${money(event.amount)}`, "is-gain", pace);
    }
    return undefined;
  }

  #flash(tileId, pace) {
    const view = this.views.get(tileId);
    const flash = svg("g", { transform: view.frame.transform }, view.outline("board-flash"));
    this.#showEffect(flash, { opacity: [0.7, 0] }, 800 * pace);
  }

  #floatAmount(party, text, className, pace) {
    const point = this.tokens.pointOf(party);
    if (!point) return;
    const size = this.textSize * 1.5;
    const earlier = this.element.querySelectorAll(`[data-party="${party}"]`).length;
    const [x, y] = [point[0], point[1] + size * (earlier - 0.6)];
    const attributes = { x, y, "font-size": size, class: className, "data-party": party };
    const rise = { translate: ["0 0", `0 ${-size}px`], opacity: [1, 1, 1, 0] };
    this.#showEffect(svg("text", attributes, text), rise, 1300 * pace);
  }

  #showEffect(element, keyframes, duration) {
    this.element.append(element);
    ended(element.animate(keyframes, duration)).then(() => element.remove());
  }
}

/** Resolves when an animation ends or its time is up, since a hidden tab draws no frames. */
function ended(animation) {
  return new Promise((resolve) => {
    animation.finished.then(resolve, resolve);
    setTimeout(resolve, animation.effect.getTiming().duration + 100);
  });
}
