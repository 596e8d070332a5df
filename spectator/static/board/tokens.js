// Draws the players' tokens, and moves them from tile to tile.

import { svg } from "../lib/dom.js";
import { partyShape } from "./party-icons.js";

const BARS = "M-12-11H12M-12 11H12M-10.5-11V11M10.5-11V11M-6-11V11M6-11V11";
const translate = ([x, y]) => `translate(${x}px, ${y}px)`;

/** The layer of the board that holds a token for each solvent player. */
export class Tokens {
  element = svg("g", { class: "board-tokens", "aria-hidden": "true" });
  #tokens = new Map();
  #views;
  #size;

  constructor(views, size) {
    this.#views = views;
    this.#size = size;
  }

  show(state) {
    this.#tokens.clear();
    this.element.replaceChildren();
    for (const player of state.players.filter((each) => !each.bankrupt)) {
      const body = svg("g", {}, partyShape(player.id, state));
      if (player.in_jail) body.append(svg("path", { d: BARS, class: "board-bars" }));
      if (player.id === state.turn?.seat && !state.ending) {
        body.prepend(svg("circle", { r: 14.5, class: "board-halo" }));
      }
      const element = svg("g", { class: "board-token", "data-seat": player.id }, body);
      this.element.append(element);
      this.#tokens.set(player.id, { element, body, at: player.at });
    }
    this.#arrange();
  }

  /** Places the tokens on the lower part of each tile's face, which leaves its name clear. */
  #arrange() {
    const tokens = [...this.#tokens.values()];
    for (const token of tokens) {
      const crowd = tokens.filter((other) => other.at === token.at);
      const { face } = this.#views.get(token.at);
      const room = Math.min(face.height * 0.48, 2 * this.#size);
      const sizeIn = (rows) =>
        Math.min(this.#size, room / rows, (face.width - 4) / Math.ceil(crowd.length / rows));
      const rows = sizeIn(2) > sizeIn(1) ? 2 : 1;
      const [size, columns] = [sizeIn(rows), Math.ceil(crowd.length / rows)];
      const place = crowd.indexOf(token);
      const x = ((place % columns) - (columns - 1) / 2) * size;
      const y = (Math.floor(place / columns) - (rows - 1) / 2) * size;
      token.point = face.onBoard(x, face.height * 0.26 + y);
      token.body.setAttribute("transform", `scale(${size / 27})`);
      token.element.style.transform = translate(token.point);
      token.element.dataset.at = token.at;
    }
  }

  /** Returns the [x, y] of a seat's token on the board, if it has one. */
  pointOf(seat) {
    return this.#tokens.get(seat)?.point;
  }

  /** Moves a token through `route`, tile by tile, or straight to `to` if there is none. */
  move(seat, to, route, duration) {
    const token = this.#tokens.get(seat);
    if (!token) return undefined;
    const points = [token.point];
    for (const id of route.slice(0, -1)) {
      const { face } = this.#views.get(id);
      points.push(face.onBoard(0, face.height * 0.26));
    }
    token.at = to;
    this.#arrange();
    this.element.append(token.element);
    const steps = [...points, token.point].map((point) => ({
      transform: translate(point),
      easing: "ease-in-out",
    }));
    return duration ? token.element.animate(steps, duration) : undefined;
  }
}
