// The live feed: the panel with the log, table talk and agents' notes, newest turn first.

import { h } from "../../lib/dom.js";
import { tabButtons } from "../../widgets/fields.js";
import { partyLabel, remarkView } from "../labels.js";
import { inTurns, isRemark, withoutSubject } from "../log-lines.js";

const TURNS_SHOWN = 25;
export const FILTERS = { all: "Log", said: "Talk", thought: "Reasoning" };
const EMPTY = {
  all: "Nothing has happened yet.",
  said: "Nobody has spoken lately.",
  thought:
    "No notes to show. Agents' notes open to watchers after the game, or when the host says.",
};

function turnsOf(table) {
  const start = table.steps[0]?.version === 1 && table.start;
  return inTurns(table.linesAndNotices(), start).slice(-TURNS_SHOWN);
}

function turnView(table, { key, seat, round, lines }) {
  const lineView = (line) =>
    isRemark(line)
      ? remarkView(table, line)
      : h("p", { key: line.key, class: line.kind }, withoutSubject(line, table.player(seat)));
  return h(
    "li.turn",
    { key },
    seat && h("h3.spread", partyLabel(table, seat), h("span.eyebrow", `Round ${round}`)),
    lines.map(lineView),
  );
}

/** Draws the panel, and remembers which of its tabs is open. */
export class Feed {
  #filter = "all";

  constructor(table, redraw) {
    Object.assign(this, { table, redraw });
  }

  view(talkBox) {
    const { table } = this;
    const remarkEntry = (line) => h("li.turn", { key: line.key }, remarkView(table, line));
    const entries =
      this.#filter === "all"
        ? turnsOf(table).map((turn) => turnView(table, turn))
        : table.lines.filter(({ kind }) => kind === this.#filter).map(remarkEntry);
    const choose = (filter) => {
      this.#filter = filter;
      this.redraw();
    };
    return [
      h("h2.visually-hidden", "What happened"),
      h(".tabs", tabButtons(FILTERS, this.#filter, choose)),
      talkBox,
      h(
        "ol.log",
        { tabindex: 0, "aria-label": FILTERS[this.#filter] },
        entries.length ? entries.reverse() : h("li.turn.muted", EMPTY[this.#filter]),
      ),
    ];
  }
}
