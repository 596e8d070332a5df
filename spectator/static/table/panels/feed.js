// The log, table talk and agents' notes, newest turn first.

import { h } from "../../lib/dom.js";
import { capital } from "../../lib/format.js";
import { tabButtons } from "../../widgets/fields.js";
import { colourOf, partyName } from "../labels.js";

const TURNS_SHOWN = 25;
const FILTERS = { all: "Log", said: "Talk", thought: "Reasoning" };
const EMPTY = {
  all: "Nothing has happened yet.",
  said: "Nobody has spoken lately.",
  thought:
    "No notes to show. Agents' notes open to watchers after the game, or when the host says.",
};

// Events that change who is winning, set apart from the routine.
const NEWS = new Set(["bankrupt", "traded", "ipo", "bought", "built", "loan_taken", "game_ended"]);

/** What a step adds to the log: {key, kind, seat, text}, with kind "turn" opening a new turn. */
export function linesOf(step) {
  const lines = step.events.flatMap((event, at) => {
    const line = {
      key: `${step.version}.${at}`,
      type: event.type,
      seat: event.seat,
      text: event.text,
    };
    if (event.type === "turn_started") return { ...line, kind: "turn", round: event.round };
    if (event.type === "said")
      return { ...line, kind: "said", text: step.payload?.text ?? event.text };
    return event.text ? { ...line, kind: NEWS.has(event.type) ? "news" : "plain" } : [];
  });
  const thought = { key: `${step.version}`, kind: "thought", seat: step.seat, text: step.note };
  return step.note ? [thought, ...lines] : lines;
}

/** A line without its subject, where a heading has just named them. */
export function briefly(text, name) {
  if (!text.startsWith(`${name} `)) return text;
  const rest = text.slice(name.length + 1);
  // "Ada 2 paid Ada" begins with Ada's name too, but what follows her name is a verb.
  return /^[a-z]{3,}\b/.test(rest) ? capital(rest) : text;
}

export const isVoice = ({ kind }) => kind === "said" || kind === "thought";

export function voice(table, { key, kind, seat, text }) {
  return h(
    "blockquote",
    { key, class: kind, vars: { party: colourOf(table, seat) } },
    h("p.giver", partyName(table, seat), h("span.muted", kind === "said" ? "says" : "thinks")),
    h("p.words", text),
  );
}

function turnsOf(table, lines) {
  const opening = table.steps[0]?.version === 1 && { seat: table.state.players[0].id, round: 1 };
  const turns = [{ key: "earlier", lines: [], ...opening }];
  for (const line of lines) {
    if (line.kind === "turn") turns.push({ ...line, lines: [] });
    else turns.at(-1).lines.push(line);
  }
  return turns.filter((turn) => turn.lines.length > 0).slice(-TURNS_SHOWN);
}

function turnView(table, { key, seat, round, lines }) {
  const lineView = (line) =>
    isVoice(line)
      ? voice(table, line)
      : h("p", { key: line.key, class: line.kind }, briefly(line.text, table.name(seat)));
  return h(
    "li.turn",
    { key },
    seat && h("h3.spread", partyName(table, seat), h("span.eyebrow", `Round ${round}`)),
    lines.map(lineView),
  );
}

export class Feed {
  #filter = "all";

  constructor(table, redraw) {
    Object.assign(this, { table, redraw });
  }

  view(talkBox) {
    const { table } = this;
    const lines = table.steps.flatMap(linesOf);
    const voiced = (line) => h("li.turn", { key: line.key }, voice(table, line));
    const entries =
      this.#filter === "all"
        ? turnsOf(table, lines).map((turn) => turnView(table, turn))
        : lines.filter(({ kind }) => kind === this.#filter).map(voiced);
    const choose = (filter) => {
      this.#filter = filter;
      this.redraw();
    };
    return [
      h("h2.unseen", "What happened"),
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
