// The replay page: the table, with play, step, speed, a slider and a link to any move.

import { sleep } from "../lib/api.js";
import { button, byId, h, render, svg } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { setTitle, startPage } from "../lib/startup.js";
import { Table } from "../table/model.js";
import { isPublished, loadReplay, roomPage } from "../table/source.js";
import { TableView } from "../table/view.js";
import { copyField } from "../widgets/copy-field.js";
import { openDialog } from "../widgets/dialog.js";
import { Timeline } from "./timeline.js";
import { TranscriptSheet } from "./transcript-sheet.js";

const SPEEDS = [0.5, 1, 2, 4, 16];
const PAUSE_BETWEEN_MOVES_MS = 550;
const ADDRESS_PAUSE_MS = 300; // browsers refuse to change the address many times a second
const ICONS = {
  "First move": "M4 4h2v12H4zM16 4v12l-9-6z",
  "Previous move": "M13 3l1.5 1.5L9 10l5.5 5.5L13 17l-7-7z",
  Play: "M6 3v14l11-7z",
  Pause: "M5 4h4v12H5zM11 4h4v12h-4z",
  "Next move": "M7 3L5.5 4.5 11 10l-5.5 5.5L7 17l7-7z",
  "Last move": "M14 4h2v12h-2zM4 4v12l9-6z",
};

function iconButton(name, run, classes) {
  const icon = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, [
    svg("path", { d: ICONS[name] }),
  ]);
  return button(icon, run, classes, { "aria-label": name, title: name });
}

/** Moves the table through a game's stored steps, and draws the playback controls. */
class Replay {
  #move = 0;
  #speed = 1;
  #run = null; // the current playing; a newer one, or none, stops it
  #addressTimer = 0;
  #transcript;

  constructor({ reference, seats, notices, initial, steps, points, has_transcript }) {
    this.#transcript = has_transcript ? new TranscriptSheet(this) : null;
    this.timeline = new Timeline(initial, steps);
    this.last = steps.length;
    this.table = Object.assign(new Table(reference, seats), { state: initial, points, notices });
    this.view = new TableView(this.table, { controlPanel: () => this.#playbackControls() });
  }

  /** Stops playing and shows the position after `move` steps. */
  seek(move) {
    this.#run = null;
    const target = Math.max(0, Math.min(this.last, Math.trunc(move) || 0));
    this.table.state = this.timeline.stateAt(target);
    this.table.setSteps(this.timeline.steps.slice(0, target));
    this.#show(target);
  }

  #show(move) {
    this.#move = move;
    this.view.show();
    if (byId("slider")) byId("slider").value = move;
    clearTimeout(this.#addressTimer);
    const address = () => history.replaceState(history.state, "", this.link);
    this.#addressTimer = setTimeout(address, ADDRESS_PAUSE_MS);
  }

  get move() {
    return this.#move;
  }

  get link() {
    const url = new URL(location);
    url.searchParams.set("move", this.#move);
    return url.href;
  }

  /** Starts playing, or pauses. */
  async toggle() {
    if (this.#run) return this.seek(this.#move);
    if (this.#move === this.last) this.seek(0);
    const run = Symbol();
    this.#run = run;
    while (this.#move < this.last) {
      const step = this.timeline.steps[this.#move];
      await this.view.animate(step, this.#speed);
      if (this.#run !== run) return;
      this.table.advance(step);
      this.#show(this.#move + 1);
      await sleep(PAUSE_BETWEEN_MOVES_MS / this.#speed);
      if (this.#run !== run) return;
    }
    this.seek(this.last);
  }

  onKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const taken = event.target.closest("input, select, dialog, #board, #ticker");
    if (by && !taken && !event.altKey) this.seek(this.#move + by);
  }

  #playbackControls() {
    const move = this.#move;
    const speeds = SPEEDS.map((value) =>
      h("option", { value, selected: value === this.#speed }, `${value}×`),
    );
    const onchange = (event) => {
      this.#speed = Number(event.target.value);
    };
    const share = () => openDialog(`Move ${count(move)}`, () => copyField("Link", this.link));
    return [
      h(
        ".spread",
        h("h2.eyebrow", { id: "move" }, `Move ${count(move)} of ${count(this.last)}`),
        button("Link to this move", share, ".small.quiet"),
      ),
      h("input", {
        id: "slider",
        type: "range",
        max: this.last,
        value: move,
        "aria-label": "Move",
        oninput: (event) => this.seek(Number(event.target.value)),
      }),
      h(
        ".playback",
        iconButton("First move", () => this.seek(0)),
        iconButton("Previous move", () => this.seek(this.#move - 1)),
        iconButton(this.#run ? "Pause" : "Play", () => this.toggle(), ".primary"),
        iconButton("Next move", () => this.seek(this.#move + 1)),
        iconButton("Last move", () => this.seek(this.last)),
        h("select", { "aria-label": "Speed", onchange }, speeds),
      ),
      this.#transcript?.button(),
    ];
  }
}

startPage(async () => {
  const game = await loadReplay();
  const name = game.name || game.reference.name;
  setTitle("Replay", name);
  render(byId("bar-title"), h("h1.truncate", name), h("span.badge", "Replay"));
  const [href, text] = isPublished ? ["index.html", "Standings"] : [roomPage, "Table"];
  render(byId("bar-tools"), h("a.button.small", { href }, text));
  const replay = new Replay(game);
  replay.seek(Number(new URLSearchParams(location.search).get("move")));
  document.addEventListener("keydown", (event) => replay.onKey(event));
});
