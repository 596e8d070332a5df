// The chart of the whole game's chances of winning, as bands that add up to 100% at every move.

import { h, svg } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { colourOf, partyIcon } from "../table/labels.js";

const MAX_POINTS = 2000; // more than a screen has columns
const WHOLE = 1000;

/** Returns an SVG path for each seat's band, the first on top. Across is moves, down thousandths. */
function bandsOf(rows, last) {
  const stride = Math.ceil(last / MAX_POINTS) || 1;
  const moves = [...rows.keys()].filter((move) => move % stride === 0 || move === rows.length - 1);
  let upper = moves.map(() => 0);
  return rows[0].map((_, seat) => {
    const lower = moves.map((move, at) => upper[at] + rows[move][seat]);
    const edge = (depths) => moves.map((move, at) => `${move} ${depths[at]}`);
    const path = `M${[...edge(upper), ...edge(lower).reverse()].join("L")}Z`;
    upper = lower;
    return path;
  });
}

/** Draws the chart. Pointing at it shows another move's figures, and pressing it goes there. */
export class WinChart {
  #pointed = null; // a move
  #drawn = { rows: null, bands: [] };
  isLoading = true;

  constructor(table, playback, redraw) {
    Object.assign(this, { table, playback, redraw });
  }

  view() {
    const { table, playback } = this;
    if (table.chances.length === 0 && !this.isLoading) {
      return h("p.muted.no-chart", "There is no win chart: it needs this game's rules installed.");
    }
    const read = this.#pointed ?? playback.move;
    const across = Math.max(1, playback.last);
    const band = (d, at) =>
      svg("path", { d, vars: { party: colourOf(table, table.state.players[at].id) } });
    return h(
      "figure.win-chart",
      { id: "win" },
      h("figcaption.spread", this.#title(), this.#figures(read)),
      h(
        ".bands",
        {
          vars: { at: playback.move / across, pointed: read / across },
          class: this.#pointed !== null && "pointed",
          onpointerdown: this.#point,
          onpointermove: this.#point,
          onpointerleave: this.#point,
        },
        svg(
          "svg",
          { viewBox: `0 0 ${across} ${WHOLE}`, preserveAspectRatio: "none", "aria-hidden": "true" },
          this.#bands().map(band),
        ),
      ),
    );
  }

  #bands() {
    const rows = this.table.chances;
    if (rows !== this.#drawn.rows && rows.length > 0) {
      this.#drawn = { rows, bands: bandsOf(rows, this.playback.last) };
    }
    return this.#drawn.bands;
  }

  #title() {
    const pointed = this.#pointed !== null && ` at move ${count(this.#pointed)}`;
    return h("span.eyebrow.truncate", "Win probability", pointed);
  }

  #figures(move) {
    const { table } = this;
    const chances = Object.entries(table.chancesAt(move));
    if (chances.length === 0) return h("span.muted", "Working it out…");
    const figure = ([seat, chance]) =>
      h(
        "li.party",
        { key: seat, title: table.name(seat) },
        partyIcon(table, seat),
        h("span.truncate.name", table.name(seat)),
        h("span.numeric", percent(chance)),
      );
    return h("ol.chances", { class: chances.length > 4 && "crowded" }, chances.map(figure));
  }

  #point = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const along = Math.min(1, Math.max(0, (event.clientX - left) / width));
    const move = Math.round(along * this.playback.last);
    const isPressed = event.buttons === 1 && event.type !== "pointerleave";
    if (isPressed && event.type === "pointerdown") {
      event.currentTarget.setPointerCapture(event.pointerId);
    }
    this.#pointed = isPressed || event.type === "pointerleave" ? null : move;
    if (event.currentTarget.hasPointerCapture(event.pointerId)) this.playback.seek(move);
    else this.redraw();
  };
}
