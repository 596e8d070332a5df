// The moves worth stopping at: trades, bankruptcies and a review's mistakes.

import { h, svg } from "../lib/dom.js";

const MARKS_ACROSS = 150; // at most, or a long game's would hide each other

// In rising order of weight: where several fall on one spot, the weightiest is drawn.
export const KINDS = {
  trade: { name: "Trade", path: "M6 1.5L10.5 6 6 10.5 1.5 6z" },
  mistake: { name: "Mistake", path: "M6 2a4 4 0 1 0 0 8 4 4 0 0 0 0-8z" },
  blunder: { name: "Blunder", path: "M6 .5L12 11H0z" },
  bankruptcy: {
    name: "Bankruptcy",
    path: "M2.5 1L6 4.5 9.5 1 11 2.5 7.5 6 11 9.5 9.5 11 6 7.5 2.5 11 1 9.5 4.5 6 1 2.5z",
  },
};
const weightOf = ({ kind }) => Object.keys(KINDS).indexOf(kind);

/** Draws the sign of a kind of moment. */
export const momentIcon = (kind) =>
  svg("svg.moment-icon", { "data-moment": kind, viewBox: "0 0 12 12", "aria-hidden": "true" }, [
    svg("path", { d: KINDS[kind].path }),
  ]);

/**
 * Holds a game's key moments, each {move, kind, text}. A trade or a bankruptcy is at the move that
 * made it. A mistake is at the move before, which is the position that its player faced.
 */
export class KeyMoments {
  #all = [];
  #ofGame; // those that need no review
  #mistakes = new Map(); // the costliest decision at each move
  #last;
  /** Those that have a mark on the slider. */
  marked = [];

  constructor(timeline) {
    this.#last = timeline.steps.length;
    const of = (type, kind) =>
      timeline.eventsOfType(type).map(({ version, text }) => ({ move: version, kind, text }));
    this.#ofGame = [...of("traded", "trade"), ...of("bankrupt", "bankruptcy")];
    this.#set([]);
  }

  /** Takes a review's graded decisions, in place of any that it had. */
  setMistakes(decisions) {
    this.#mistakes.clear();
    for (const each of decisions.toSorted((a, b) => a.loss - b.loss)) {
      this.#mistakes.set(each.version, each);
    }
    this.#set(
      decisions.map(({ version, grade, player, sentence }) => ({
        move: version,
        kind: grade,
        text: `${player}: ${sentence}`,
      })),
    );
  }

  mistakeAt = (move) => this.#mistakes.get(move);

  at = (move) => this.#all.filter((moment) => moment.move === move);

  /** Returns the nearest moment after a move, or with a `direction` of -1 before it. */
  beside(move, direction) {
    if (direction > 0) return this.#all.find((moment) => moment.move > move);
    return this.#all.findLast((moment) => moment.move < move);
  }

  #set(mistakes) {
    this.#all = [...this.#ofGame, ...mistakes].sort((a, b) => a.move - b.move);
    const spots = new Map();
    for (const moment of this.#all.toSorted((a, b) => weightOf(a) - weightOf(b))) {
      spots.set(Math.round((MARKS_ACROSS * moment.move) / this.#last), moment);
    }
    this.marked = [...spots.values()].sort((a, b) => weightOf(a) - weightOf(b));
  }
}

/** Draws the marks over the slider. The keyboard reaches the same moves by the buttons. */
export function momentMarks({ marked }, playback) {
  const mark = ({ move, kind, text }) =>
    h(
      "span.mark",
      {
        key: `${kind} ${move}`,
        class: move === playback.move && "current",
        title: `${KINDS[kind].name}. ${text}`,
        vars: { at: move / playback.last },
        onclick: () => playback.seek(move),
      },
      momentIcon(kind),
    );
  return h(".marks", { "aria-hidden": "true" }, marked.map(mark));
}

/** Draws what each of the marks on show means. */
export function momentLegend({ marked }) {
  const used = Object.keys(KINDS).filter((kind) => marked.some((each) => each.kind === kind));
  const entry = (kind) => h("span", { key: kind }, momentIcon(kind), KINDS[kind].name);
  return h("p.moment-legend", { "aria-hidden": "true" }, used.map(entry));
}
