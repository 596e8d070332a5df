// The table as the live page and the replay both show it.

import { createBoard } from "../board/board.js";
import { byId, h, render } from "../lib/dom.js";
import { refreshSheet } from "../widgets/dialog.js";
import { tabButtons } from "../widgets/fields.js";
import { showTile } from "./detail-dialogs.js";
import { latest, stage } from "./panels/board-centre.js";
import { CHARTS, Chart } from "./panels/charts.js";
import { Feed } from "./panels/feed.js";
import { floor } from "./panels/open-business.js";
import { corporationsPanel, playersPanel } from "./panels/standings.js";
import { tape } from "./panels/ticker.js";

// A phone shows one of these at a time.
const PANELS = { players: "Standings", feed: "Log and talk", charts: "Charts" };

const CRAMPED_PX = 208; // below this, stage.css leaves the news out of the board's middle

export class TableView {
  #stage = h(".stage");
  #playing = null;
  #frame = 0;
  #cramped = false;

  /** `page` has dock(), and may have talkBox(), tileButtons(id), and `floor` for floor(). */
  constructor(table, page) {
    Object.assign(this, { table, page });
    this.charts = Object.keys(CHARTS).map((field) => new Chart(table, field, this.draw));
    this.feed = new Feed(table, this.draw);
    byId("table").hidden = false;
    const onTile = (id) => showTile(table, id, page.tileButtons);
    this.board = createBoard(byId("board"), table.reference, { onTile });
    this.board.centre.append(this.#stage);
    // On a phone the dock floats over the page, which leaves as much room at its foot.
    new ResizeObserver(() => {
      byId("table").style.setProperty("--dock-height", `${byId("dock").offsetHeight}px`);
    }).observe(byId("dock"));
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

  /** The dock and the floor alone, which is all that a clock or the viewer's seat can change. */
  drawControls() {
    const { table, page } = this;
    render(byId("dock"), page.dock());
    render(byId("floor"), this.#cramped && latest(table), floor(table, page.floor));
  }

  #highlight = (party) => {
    const on = () => this.board.highlight(this.table.tilesOf(party).map(({ id }) => id));
    const off = () => this.board.highlight([]);
    return { onpointerenter: on, onpointerleave: off, onfocus: on, onblur: off };
  };

  #choosePanel = (panel) => {
    byId("table").dataset.panel = panel;
    this.draw();
  };

  #paint() {
    const { table, page } = this;
    render(byId("tape"), tape(table));
    render(byId("players"), playersPanel(table, this.#highlight));
    render(byId("corporations"), corporationsPanel(table, this.#highlight));
    for (const chart of this.charts) render(byId(chart.field), chart.view());
    render(this.#stage, stage(table, this.#playing));
    this.drawControls();
    render(byId("panels"), tabButtons(PANELS, byId("table").dataset.panel, this.#choosePanel));
    render(byId("feed"), this.feed.view(page.talkBox?.()));
    refreshSheet();
  }
}
