// The frame in which the live page shows one game. Each game gets a new one, so hours leave nothing.

import { byId, h } from "../lib/dom.js";

const LOAD_MS = 10_000; // a frame with no table after this long is given up
const CHECK_MS = 100;

/** Loads a room out of sight, and shows it only while it has a table to show. */
export class GameFrame {
  #element;
  #timer;
  #lastSeen = performance.now();

  /** `game` is one of the tournament's `running`. `onChange` is called when `isShown` changes. */
  constructor(game, onChange) {
    const query = new URLSearchParams(location.search);
    query.set("embed", "1");
    this.game = game;
    this.isShown = false;
    this.#element = h("iframe", { src: `/rooms/${game.room}?${query}`, title: "The game in play" });
    byId("game-frame").replaceChildren(this.#element);
    this.#timer = setInterval(() => {
      // There is no document to read if the browser has put its own error page there.
      const hasTable = Boolean(this.#find("body:not(.room-gone) #table:not([hidden])"));
      if (hasTable) this.#lastSeen = performance.now();
      if (hasTable === this.isShown) return;
      this.isShown = hasTable;
      onChange();
    }, CHECK_MS);
  }

  #find(selector) {
    return this.#element.contentDocument?.querySelector(selector);
  }

  get hasFailed() {
    return performance.now() - this.#lastSeen > LOAD_MS;
  }

  /** Whether the board has got to the game's end, which its animation does after the server. */
  get showsResult() {
    return Boolean(this.#find(".winner-line"));
  }

  close() {
    clearInterval(this.#timer);
    this.#element.remove();
  }
}
