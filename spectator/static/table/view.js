// Draws the table, which is the screen that the live page and the replay share.

import { createBoard } from "../board/board.js";
import { byId, h, render } from "../lib/dom.js";
import { refreshDialog } from "../widgets/dialog.js";
import { tabButtons } from "../widgets/fields.js";
import { outlookLoader } from "./offer-outlooks.js";
import { boardCentre, latestLine } from "./panels/board-centre.js";
import { CHARTS, Chart } from "./panels/charts.js";
import { Feed } from "./panels/feed.js";
import { openBusiness } from "./panels/open-business.js";
import { corporationsPanel, standingsPanel } from "./panels/standings.js";
import { ticker } from "./panels/ticker.js";
import { showTile } from "./tile-sheet.js";

// A phone shows one of these at a time.
const PANELS = { players: "Standings", feed: "Log and talk", charts: "Charts" };

const CRAMPED_PX = 208; // below this, board-centre.css hides the log lines in the centre

/** Draws a Table's board and panels into templates/_table.html. */
export class TableView {
  #centre = h(".centre-content");
  #playing = null;
  #frame = 0;
  #cramped = false;
  #loadOutlooks;

  /**
   * `page` has controlPanel(), and may have talkBox(), tileButtons(id), markedTiles(),
   * businessControls and centreCard(). With `charts`, panels() and drawFeed() it replaces those.
   */
  constructor(table, page) {
    Object.assign(this, { table, page });
    const fields = page.charts ?? Object.keys(CHARTS);
    this.charts = fields.map((field) => new Chart(table, field, this.draw));
    this.feed = new Feed(table, this.draw);
    this.#loadOutlooks = outlookLoader(table, this.draw);
    byId("table").hidden = false;
    const onTile = (id) => showTile(table, id, page.tileButtons);
    this.board = createBoard(byId("board"), table.reference, { onTile });
    this.board.centre.append(this.#centre);
    // On a phone the control panel floats over the page, which leaves room for it at its foot.
    new ResizeObserver(() => {
      byId("table").style.setProperty(
        "--control-panel-height",
        `${byId("control-panel").offsetHeight}px`,
      );
    }).observe(byId("control-panel"));
    new ResizeObserver(([{ contentRect }]) => {
      this.#cramped = contentRect.height < CRAMPED_PX;
      this.draw();
    }).observe(this.board.centre);
    this.show();
  }

  /** Shows the table's state at once. */
  show() {
    this.#playing = null;
    this.board.show(this.table.state);
    this.draw();
  }

  /** Animates a step that the table has not taken yet. */
  async animate(step, speed) {
    this.#playing = step;
    this.draw();
    await this.board.play(step.events, { speed });
  }

  /** Draws the panels, once a frame however often it is asked. */
  draw = () => {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  };

  /** Draws only what a clock or the viewer's seat can change: the controls and open business. */
  drawControls() {
    const { table, page } = this;
    render(byId("control-panel"), page.controlPanel());
    this.board.mark(page.markedTiles?.() ?? []);
    render(
      byId("open-business"),
      this.#cramped && (page.centreCard?.() ?? latestLine(table)),
      openBusiness(table, page.businessControls),
    );
  }

  #highlight = (party) => {
    const on = () => this.board.highlight(this.table.tilesOf(party).map(({ id }) => id));
    const off = () => this.board.highlight([]);
    return { onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off };
  };

  /** Shows one of the panels that take turns. */
  choosePanel = (panel) => {
    byId("table").dataset.panel = panel;
    this.draw();
  };

  #drawTabs(panels) {
    const { dataset } = byId("table");
    if (!(dataset.panel in panels)) dataset.panel = "feed";
    render(byId("panel-tabs"), tabButtons(panels, dataset.panel, this.choosePanel));
  }

  #paint() {
    const { table, page } = this;
    this.#loadOutlooks();
    render(byId("ticker"), ticker(table));
    render(byId("players"), standingsPanel(table, this.#highlight));
    render(byId("corporations"), corporationsPanel(table, this.#highlight));
    for (const chart of this.charts) render(byId(chart.field), chart.view());
    const card = !this.#cramped && page.centreCard?.();
    render(this.#centre, card || boardCentre(table, this.#playing));
    this.drawControls();
    this.#drawTabs(page.panels?.() ?? PANELS);
    if (page.drawFeed) page.drawFeed();
    else render(byId("feed"), this.feed.view(page.talkBox?.()));
    refreshDialog();
  }
}
