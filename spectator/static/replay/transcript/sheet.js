// The replay's sheet that shows what a seat saw, thought and tried for a move.

import { button, byId, h } from "../../lib/dom.js";
import { count, label } from "../../lib/format.js";
import { errorMessage } from "../../lib/notice.js";
import { transcriptUrl } from "../../table/source.js";
import { openDialog, refreshDialog } from "../../widgets/dialog.js";
import { pager } from "../../widgets/pager.js";
import { itemView, summaryOf } from "./call-view.js";
import { fetchLines, Transcript } from "./transcript.js";

const ITEMS_PER_PAGE = 10;
const MADE_BY = { clock: "by the clock", orders: "by its orders", stand_in: "by a stand-in" };

/** Fetches the transcript when it is first asked for, and follows and moves a replay. */
export class TranscriptSheet {
  #replay;
  #transcript = null;
  #loading = null;
  #problem = "";
  #seat = null;
  #decision = null;
  #offset = 0;

  constructor(replay) {
    this.#replay = replay;
  }

  /** Builds the button that opens the sheet at the replay's move. */
  button() {
    const decision = this.#transcript && this.#latest();
    const isOfMove = decision?.move === this.#replay.move;
    const text = isOfMove ? `${this.#name(decision.seat)}: ${summaryOf(decision)}` : "Transcript";
    const open = () => void this.#open();
    return button(h("span.truncate", text), open, ".small", { id: "transcript" });
  }

  async #open() {
    this.#replay.seek(this.#replay.move);
    this.#problem = "";
    const isOpen = openDialog("Transcript", () => this.#view(), { wide: true });
    try {
      this.#loading ??= this.#load();
      await this.#loading;
      const decision = this.#latest();
      this.#choose(decision?.seat ?? this.#transcript.seats[0], decision);
      this.#replay.seek(this.#replay.move); // draws the button again
    } catch (error) {
      this.#loading = null;
      this.#problem = errorMessage(error);
    }
    if (isOpen()) this.#refresh();
  }

  async #load() {
    const transcript = new Transcript(this.#replay.timeline.steps);
    for await (const line of fetchLines()) transcript.add(line);
    this.#transcript = transcript;
  }

  /** Returns the latest decision of the seat that made this move, or else of any seat. */
  #latest() {
    const { move, timeline } = this.#replay;
    const latest = this.#transcript.seats.flatMap(
      (s) => this.#transcript.decisionAt(s, move) ?? [],
    );
    const own = latest.find(({ seat }) => seat === timeline.steps[move - 1]?.seat);
    return own ?? latest.sort((a, b) => b.move - a.move)[0];
  }

  #choose(seat, decision) {
    this.#seat = seat;
    this.#decision = decision;
    this.#offset = 0;
  }

  #refresh() {
    refreshDialog();
    byId("dialog").scrollTo(0, 0);
  }

  #name(seat) {
    return this.#replay.table.seats.find(({ id }) => id === seat)?.name ?? seat;
  }

  #view() {
    if (this.#problem) {
      const again = button("Try again", () => this.#open());
      return h(".stack", h("p.problem", { role: "alert" }, this.#problem), again);
    }
    if (!this.#transcript) return h("p.muted", { role: "status" }, "Loading…");
    if (!this.#seat) return h("p.muted", "It holds no calls.");
    return [h(".stack.transcript", this.#seatPicker(), this.#decisionView()), this.#foot()];
  }

  #seatPicker() {
    const options = this.#transcript.seats.map((seat) =>
      h("option", { value: seat, selected: seat === this.#seat }, this.#name(seat)),
    );
    const onchange = ({ target: { value } }) => {
      this.#choose(value, this.#transcript.decisionAt(value, this.#replay.move));
      this.#refresh();
    };
    return options.length > 1 && h("select", { "aria-label": "Seat", onchange }, options);
  }

  #decisionView() {
    const name = this.#name(this.#seat);
    if (!this.#decision) return h("p.muted", `Nothing is kept of ${name} up to this move.`);
    const { move, made, items } = this.#decision;
    const what = made ? `Move ${count(move)}: ${label(made.type)}` : "After its last move";
    const page = { offset: this.#offset, size: ITEMS_PER_PAGE, total: items.length };
    const turnTo = (offset) => {
      this.#offset = offset;
      this.#refresh();
    };
    return [
      h(
        "header",
        h("h2", { id: "decision" }, what),
        h(
          "p.muted",
          [name, summaryOf(this.#decision), MADE_BY[made?.by]].filter(Boolean).join(" · "),
        ),
      ),
      h("ol.rows", items.slice(page.offset, page.offset + page.size).map(itemView)),
      page.total > page.size && pager(page, turnTo, ["Back", "More"]),
    ];
  }

  #foot() {
    const decisions = this.#transcript.decisionsOf(this.#seat);
    const place = decisions.indexOf(this.#decision);
    const goTo = (text, decision) => {
      const go = () => {
        this.#choose(this.#seat, decision);
        this.#replay.seek(decision.move);
        this.#refresh();
      };
      return button(text, go, "", { disabled: !decision });
    };
    return h(
      ".buttons.dialog-foot",
      h("a.button.quiet", { href: transcriptUrl(), download: true }, "Download"),
      goTo("Earlier", decisions[place - 1]),
      goTo("Later", decisions[place + 1]),
    );
  }
}
