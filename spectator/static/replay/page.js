// The replay page: the table at any move, with its win chart, key moments, log and review.

import { button, byId, h, render } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { toast } from "../lib/notice.js";
import { setTitle, startPage } from "../lib/startup.js";
import { Table } from "../table/model.js";
import { chancePages, isPublished, loadReplay, roomPage } from "../table/source.js";
import { TableView } from "../table/view.js";
import { copyField } from "../widgets/copy-field.js";
import { openDialog } from "../widgets/dialog.js";
import { controls, onKey } from "./controls.js";
import { KeyMoments } from "./key-moments.js";
import { playFromHere } from "./play-from-here.js";
import { Playback } from "./playback.js";
import { mistakeCard } from "./review/mistakes.js";
import { ReviewPanel } from "./review/panel.js";
import { Timeline } from "./timeline.js";
import { TranscriptSheet } from "./transcript/sheet.js";
import { WholeLog } from "./whole-log.js";
import { WinChart } from "./win-chart.js";

const NARROW_PANELS = { players: "Standings", review: "Review", feed: "Log", charts: "Net worth" };
const WIDE_PANELS = { review: "Review", feed: "Log" }; // the others are always on show
const wide = matchMedia("(width >= 62rem)");

/** Holds the parts of the page together, and draws those that only a replay has. */
class ReplayPage {
  constructor(game) {
    const { reference, seats, notices, initial, steps, points } = game;
    const timeline = new Timeline(initial, steps);
    const table = new Table(reference, seats);
    Object.assign(table, { state: initial, start: initial, points, notices, chances: [] });
    table.falls = timeline.eventsOfType("bankrupt");
    Object.assign(this, { game, table });
    // A server gives the seed once the game has ended and no tournament withholds it.
    this.isReleased = game.seed != null;
    this.moments = new KeyMoments(timeline);
    this.playback = new Playback(table, timeline, this.moments);
    this.chart = new WinChart(table, this.playback, () => this.view.draw());
    this.log = new WholeLog(table, this.playback);
    this.review = new ReviewPanel(table, this.playback, (found) => this.#reviewChanged(found));
    this.transcript = game.has_transcript ? new TranscriptSheet(this.playback) : null;
    this.view = new TableView(table, {
      controlPanel: () => controls(this),
      charts: ["net_worth"],
      panels: () => (wide.matches ? WIDE_PANELS : NARROW_PANELS),
      centreCard: () => mistakeCard(table, this.moments.mistakeAt(this.playback.move)),
      drawFeed: () => this.#draw(),
    });
    this.playback.view = this.view;
  }

  /** Shows the move that the address names, and loads the chart and the review behind it. */
  start() {
    const { playback } = this;
    const asked = Number(new URLSearchParams(location.search).get("move"));
    playback.seek(asked);
    if (playback.move !== asked) {
      toast(`The link names a move that this game lacks. It has 0 to ${count(playback.last)}.`);
    }
    document.addEventListener("keydown", (event) => onKey(event, playback));
    wide.addEventListener("change", this.view.draw);
    this.#loadChances();
    this.#loadReview();
  }

  async #loadChances() {
    for await (const rows of chancePages(this.game)) {
      this.table.chances = this.table.chances.concat(rows);
      this.view.draw();
    }
    this.chart.isLoading = false;
    this.view.draw();
  }

  async #loadReview() {
    let hasChosen = false;
    byId("panel-tabs").onclick = () => {
      hasChosen = true;
    };
    await this.review.load(this.game, this.isReleased);
    if (this.review.isBegun && !hasChosen) this.view.choosePanel("review");
  }

  #reviewChanged(mistakes) {
    if (mistakes) {
      this.moments.setMistakes(mistakes);
      this.log.setMistakes(mistakes);
    }
    this.view.draw();
  }

  #draw() {
    render(byId("replay-tools"), this.#tools());
    this.review.draw(byId("review"));
    this.log.draw(byId("feed"));
  }

  #tools() {
    const share = () => {
      const { move, link } = this.playback;
      openDialog(`Move ${count(move)}`, () => copyField("Link", link));
    };
    const playOn = () => playFromHere(this.game, this.playback);
    return [
      button("Link to this move", share, ".small"),
      this.isReleased && button("Play from here", playOn, ".small"),
      this.transcript?.button(),
    ];
  }
}

/** Draws the link to where the game belongs: a site's standings, its tournament or its room. */
function wayBack({ tournament }) {
  const link = (href, text) => h("a.button.small", { href }, text);
  if (isPublished) return link("index.html", "Standings");
  return tournament ? link(`/tournaments/${tournament}`, "Tournament") : link(roomPage, "Table");
}

startPage(async () => {
  const game = await loadReplay();
  const name = game.name || game.reference.name;
  setTitle("Replay", name);
  render(byId("bar-title"), h("h1.truncate", name), h("span.badge", "Replay"));
  render(byId("bar-tools"), wayBack(game));
  if (game.initial) new ReplayPage(game).start();
  else render(byId("page"), h("p.lede", "This game has not started, so it has no replay yet."));
});
