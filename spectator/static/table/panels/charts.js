// The charts of net worth and win probability by round. Lines stretch with the panel, and labels
// are laid over them.

import { h, svg } from "../../lib/dom.js";
import { percent, roundMoney, shortMoney } from "../../lib/format.js";
import { inWholePercents } from "../chances.js";
import { colourOf, partyIcon } from "../labels.js";

const MAX_POINTS = 200;
const LABEL_GAP = 0.875; // rem

// `least` is the smallest span of the axis, so that a trifle does not look like a crash.
export const CHARTS = {
  net_worth: { title: "Net worth", show: roundMoney, tick: shortMoney, least: 400 },
  win: { title: "Win probability", show: percent, tick: percent, least: 0.2 },
};

/** Returns round numbers from at most `low` to at least `high`. */
function ticksFor(low, high) {
  const rough = (high - low) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 2.5, 5, 10].map((m) => m * power).find((size) => size >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** Returns CSS offsets that keep labels apart. `tops` are percentages, highest first. */
function labelOffsets(tops) {
  return tops.map((_, at) => {
    const below = tops.slice(0, at + 1).map((top, n) => `${top}% + ${(at - n) * LABEL_GAP}rem`);
    return `min(max(${below.join(", ")}), 100% - ${(tops.length - 1 - at) * LABEL_GAP}rem)`;
  });
}

function thinned(points) {
  const stride = Math.ceil(points.length / MAX_POINTS);
  return points.filter((_, at) => at % stride === 0 || at === points.length - 1);
}

/** A line chart with a line for each player. Pointing at it shows an earlier round's figures. */
export class Chart {
  #pointed = null; // how far along the pointer is, from 0 to 1

  /** `field` is one of CHARTS. */
  constructor(table, field, redraw) {
    Object.assign(this, { table, field, redraw });
  }

  view() {
    const { table, field } = this;
    const known = table.pointsSoFar().filter((point) => Object.keys(point[field]).length > 0);
    return known.length > 1 && this.#plot(thinned(known));
  }

  #point(event) {
    const box = event.currentTarget.getBoundingClientRect();
    const along = Math.min(1, Math.max(0, (event.clientX - box.left) / box.width));
    this.#pointed = event.type === "pointerleave" ? null : along;
    this.redraw();
  }

  #plot(points) {
    const { table, field } = this;
    const { title, show, tick, least } = CHARTS[field];
    const value = (point, id) => point[field][id] ?? 0;
    const values = points.flatMap((point) => Object.values(point[field]));
    const lowest = Math.min(...values);
    const low = Math.min(lowest, Math.max(0, Math.max(...values) - least / 2));
    const ticks = ticksFor(low, Math.max(low + least, ...values));
    const x = (at) => (100 * at) / (points.length - 1);
    const y = (amount) => (100 * (ticks.at(-1) - amount)) / (ticks.at(-1) - ticks[0]);
    const read = Math.round((this.#pointed ?? 1) * (points.length - 1));
    const ids = table.state.players
      .map(({ id }) => id)
      .sort((a, b) => value(points[read], b) - value(points[read], a));

    const line = (id) => {
      const path = points.map((p, at) => `${x(at).toFixed(2)},${y(value(p, id)).toFixed(2)}`);
      return svg("polyline", {
        key: id,
        class: table.player(id).bankrupt ? "bankrupt" : id === ids[0] && "leader",
        points: path.join(" "),
        vars: { party: colourOf(table, id) },
      });
    };
    const labelled = ids.filter((id) => this.#pointed !== null || !table.player(id).bankrupt);
    const figures = field === "win" ? inWholePercents(points[read].win) : points[read][field];
    const tops = labelOffsets(labelled.map((id) => y(value(points[read], id))));
    const labels = labelled.map((id, at) =>
      h("li.numeric", { key: id, vars: { top: tops[at] } }, [
        partyIcon(table, id),
        h("span.visually-hidden", table.name(id)),
        show(figures[id] ?? 0),
      ]),
    );
    const follow = (event) => this.#point(event);
    return h(
      "figure.chart",
      { class: ids.length > 5 && "crowded" },
      h("figcaption.spread.eyebrow", h("span", title), h("span", `Round ${points[read].round}`)),
      h(
        ".plot",
        { onpointermove: follow, onpointerleave: follow },
        h(
          "div",
          { "aria-hidden": "true" },
          ticks.map((at) => h("span.tick.numeric", { vars: { top: `${y(at)}%` } }, tick(at))),
        ),
        svg(
          "svg",
          { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
          ticks.map((at) => svg("path.gridline", { d: `M0 ${y(at)}H100` })),
          ids.toReversed().map(line),
          this.#pointed !== null && svg("path.cursor", { key: "cursor", d: `M${x(read)} 0V100` }),
        ),
        h("ol.line-labels", labels),
      ),
    );
  }
}
