// The replay's log: the whole game from first to last, where pressing a line goes to its move.

import { button, h, render } from "../lib/dom.js";
import { partyLabel, remarkView } from "../table/labels.js";
import { inTurns, isRemark, logLinesOf, noticeLine, withoutSubject } from "../table/log-lines.js";
import { FILTERS } from "../table/panels/feed.js";
import { tabButtons } from "../widgets/fields.js";
import { KINDS, momentIcon } from "./key-moments.js";
import { keepInView } from "./scrolling.js";

const TURNS_PER_PAGE = 500; // which holds most games whole
const TURN_PAGE_MS = 300; // so that dragging the slider does not draw each page that it passes

/** Draws one page of turns once, and then only moves the highlight, so a long log stays quick. */
export class WholeLog {
  #lines = [];
  #filter = "all";
  #turns = [];
  #page = null;
  #pageTimer = 0;
  #rows = []; // {move, element} for each line on the page
  #lit = [];
  #followed = null; // the move that was last brought into view
  #head = h(".tabs.log-filters");
  #list = h("ol.log.whole-log", {
    tabindex: 0,
    "aria-label": "Log. The up and down arrows go from line to line.",
    onclick: (event) => this.#onClick(event),
    onkeydown: (event) => this.#onKey(event),
  });

  constructor(table, playback) {
    Object.assign(this, { table, playback });
    this.#add([...playback.timeline.steps.flatMap(logLinesOf), ...table.notices.map(noticeLine)]);
  }

  /** Puts a line before each of a review's graded decisions, in place of any such lines. */
  setMistakes(decisions) {
    const line = ({ version, grade, player, sentence }) => {
      return { version, kind: "graded", grade, text: `${player}: ${sentence}` };
    };
    this.#lines = this.#lines.filter(({ kind }) => kind !== "graded");
    this.#add(decisions.map(line));
  }

  draw(panel) {
    if (!this.#list.isConnected) {
      panel.append(h("h2.visually-hidden", "What happened"), this.#head, this.#list);
    }
    const choose = (filter) => {
      this.#choose(filter);
      this.draw(panel);
    };
    const hasChoice = Object.keys(this.filters).length > 1;
    render(this.#head, hasChoice && tabButtons(this.filters, this.#filter, choose));
    if (this.#list.offsetParent === null) this.#followed = null;
    else if (this.#followed !== this.playback.move) this.#follow();
  }

  #add(lines) {
    this.#lines = this.#lines.concat(lines).sort((a, b) => a.version - b.version);
    const has = (filter) => filter === "all" || this.#lines.some(({ kind }) => kind === filter);
    const filters = Object.entries({ ...FILTERS, all: "Everything" });
    this.filters = Object.fromEntries(filters.filter(([filter]) => has(filter)));
    this.#choose(this.#filter);
  }

  #choose(filter) {
    const isKept = ({ kind }) => filter === "all" || kind === filter || kind === "turn";
    this.#filter = filter;
    this.#turns = inTurns(this.#lines.filter(isKept), this.table.start);
    this.#page = this.#followed = null;
  }

  #follow(mayTurnPage = this.#page === null) {
    const { move } = this.playback;
    const turn = this.#turns.findLastIndex(({ version }) => version <= move);
    const page = Math.floor(Math.max(0, turn) / TURNS_PER_PAGE);
    this.#followed = move;
    if (page !== this.#page && mayTurnPage) this.#drawPage(page);
    if (page === this.#page) return this.#highlight(move);
    this.#pageTimer ||= setTimeout(() => {
      this.#pageTimer = 0;
      this.#follow(true);
    }, TURN_PAGE_MS);
  }

  #highlight(move) {
    const latest = this.#rows.findLast((row) => row.move <= move)?.move;
    for (const element of this.#lit) element.removeAttribute("aria-current");
    this.#lit = this.#rows.filter((row) => row.move === latest).map(({ element }) => element);
    for (const element of this.#lit) element.setAttribute("aria-current", "step");
    keepInView(this.#list, this.#lit[0] ?? this.#list.firstChild, this.#lit.at(-1));
  }

  #drawPage(page) {
    const [first, end] = [page * TURNS_PER_PAGE, (page + 1) * TURNS_PER_PAGE];
    const turnTo = (text, turn) =>
      turn &&
      h(
        "li.turn",
        button(text, () => this.#goOn(turn), ".small"),
      );
    this.#page = page;
    this.#rows = [];
    const entries = [
      turnTo("Earlier turns", this.#turns[first - 1]),
      ...this.#turns.slice(first, end).map((turn) => this.#turnView(turn)),
      turnTo("Later turns", this.#turns[end]),
      this.#turns.length === 0 && h("li.turn.muted", "Nothing has happened yet."),
    ];
    this.#list.replaceChildren(...entries.filter(Boolean));
  }

  #goOn(turn) {
    this.#list.focus({ preventScroll: true });
    this.playback.seek(turn.version);
  }

  #turnView({ version, seat, round, lines }) {
    const { table } = this;
    const row = (move, element) => {
      element.dataset.move = move;
      this.#rows.push({ move, element });
      return element;
    };
    const lineView = (line) => {
      if (isRemark(line)) return remarkView(table, line);
      if (!line.grade)
        return h("p", { class: line.kind }, withoutSubject(line, table.player(seat)));
      return h(
        "p.graded",
        momentIcon(line.grade),
        h("b", `${KINDS[line.grade].name}. `),
        line.text,
      );
    };
    return h(
      "li.turn",
      row(version, h("h3.spread", partyLabel(table, seat), h("span.eyebrow", `Round ${round}`))),
      lines.map((line) => row(line.version, lineView(line))),
    );
  }

  #onClick({ target }) {
    const line = target.closest("[data-move]");
    if (line && getSelection().isCollapsed) this.playback.seek(Number(line.dataset.move));
  }

  #onKey(event) {
    const { move } = this.playback;
    const lines = this.#turns.flatMap((turn) => turn.lines);
    const line = {
      ArrowUp: () => lines.findLast(({ version }) => version < move),
      ArrowDown: () => lines.find(({ version }) => version > move),
    }[event.key]?.();
    if (!line) return;
    event.preventDefault();
    this.playback.seek(line.version);
  }
}
