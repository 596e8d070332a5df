// The Review panel: the review if there is one, or else the way to ask for it and its progress.

import { sleep } from "../../lib/api.js";
import { button, h, render } from "../../lib/dom.js";
import { list, percent, plural } from "../../lib/format.js";
import { errorMessage } from "../../lib/notice.js";
import { retryUntilAnswered } from "../../lib/startup.js";
import { askForReview, isPublished, loadReview } from "../../table/source.js";
import { errorLine } from "../../widgets/fields.js";
import { keepInView } from "../scrolling.js";
import { mistakeList } from "./mistakes.js";
import { playerList } from "./players.js";

const POLL_MS = 1500;
const UNDER_WAY = ["queued", "running"];
const ABOUT =
  "A review sets each decision beside a strong bot's, plays both out many times, and says " +
  "which cost the most.";

/** Follows the state of a game's review, as the server describes it, and draws it. */
export class ReviewPanel {
  #state = { status: "loading" };
  #mistakes = [];
  #problem = "";
  #isPolling = false;
  #followed = null; // the move that was last brought into view

  /** `onChange(mistakes)` is called at each change, with the graded decisions if they are new. */
  constructor(table, playback, onChange) {
    Object.assign(this, { table, playback, onChange });
  }

  /** Whether there is a review to read, or one to wait for. */
  get isBegun() {
    return Boolean(this.#state.review) || UNDER_WAY.includes(this.#state.status);
  }

  /** Loads the review, or its state. `isReleased` says that the server will give that. */
  async load(game, isReleased) {
    if (game.review) return this.#take({ status: "done", review: game.review });
    if (isReleased) return this.#read();
    const hasEnded = this.playback.timeline.stateAt(this.playback.last).ending;
    const later = `A review can be asked for when ${hasEnded ? "its tournament" : "the game"} ends.`;
    const message = isPublished ? "This game was published without a review." : later;
    this.#take({ status: "closed", message });
  }

  async #read() {
    try {
      this.#take(await retryUntilAnswered(loadReview));
    } catch (error) {
      this.#take({ status: "closed", message: errorMessage(error) });
    }
  }

  async #ask() {
    this.#problem = "";
    try {
      this.#take(await askForReview());
    } catch (error) {
      this.#problem = errorMessage(error);
      this.onChange();
    }
  }

  #take(state) {
    if (this.#state.status === "done") return;
    const isNew = state.review?.seats.length !== this.#state.review?.seats.length;
    this.#state = state;
    this.#mistakes = state.review?.decisions.filter(({ grade }) => grade) ?? [];
    this.onChange(isNew && this.#mistakes);
    this.#poll();
  }

  async #poll() {
    if (this.#isPolling) return;
    this.#isPolling = true;
    while (UNDER_WAY.includes(this.#state.status)) {
      await sleep(POLL_MS);
      await this.#read();
    }
    this.#isPolling = false;
  }

  draw(panel) {
    const { move } = this.playback;
    const { status, review } = this.#state;
    const about = this.#coverage() ?? (status !== "done" && ABOUT);
    render(
      panel,
      h("h2.visually-hidden", "Review"),
      // The button is first, as a phone shows little of the panel until it is scrolled.
      about && h(".stack.review-note", { key: "state" }, this.#stateView(), h("p", about)),
      review && this.#reviewView(),
    );
    const current = panel.offsetParent && panel.querySelector("[aria-current]");
    if (current && this.#followed !== move) keepInView(panel, current);
    this.#followed = current && move;
  }

  /** Says whom the review covers, if there is one and it leaves a player out. */
  #coverage() {
    const { table } = this;
    const seats = this.#state.review?.seats;
    const isLeftOut = ({ id, bankrupt }) => !bankrupt && !seats.includes(id);
    if (!seats || !table.start.players.some(isLeftOut)) return null;
    return `The review covers only ${list(seats.map((seat) => table.name(seat)))}.`;
  }

  #reviewView() {
    const { table } = this;
    const { players, coach, rollout_bot } = this.#state.review;
    const hasPlayed = ({ seat }) => !table.start.players.find(({ id }) => id === seat)?.bankrupt;
    return [
      playerList(table, players.filter(hasPlayed)),
      this.#mistakes.length > 0
        ? mistakeList(table, this.#mistakes, this.playback)
        : h("p.review-note", "No decision was clearly worse than the coach's."),
      h(
        "p.review-note.hint",
        "A point is 1% of a win, and the figures in brackets are a cost's interval. ",
        "A loss below zero did better than the coach. Luck is what dice and cards gave or took. ",
        `The coach was ${coach}, and positions were played out by ${rollout_bot}. `,
        "The chart is a model's quicker guess, so its figures differ.",
      ),
    ];
  }

  #stateView() {
    const { status, message, why_not_ask, progress, ahead, review } = this.#state;
    if (status === "done") return null;
    if (status === "loading") return h("p.muted", "Looking for a review…");
    if (status === "closed") return h("p.muted", message);
    if (UNDER_WAY.includes(status)) {
      const isWaiting = ahead > 0;
      return [
        h("p", { role: "status" }, [
          isWaiting ? `Waiting for ${plural(ahead, "other review")}.` : "Reviewing the game…",
        ]),
        h(
          ".row",
          h("progress", { value: progress, "aria-label": "Review" }),
          progress != null && h("span.numeric", percent(progress)),
        ),
        h("p.muted", "It can take a few minutes, and goes on if you leave this page."),
      ];
    }
    const ask = review ? "Review the other players" : "Review this game";
    const verb = status === "failed" ? "Try again" : ask;
    return [
      errorLine(this.#problem || message),
      why_not_ask ? h("p.muted", why_not_ask) : button(verb, () => this.#ask(), ".primary"),
    ];
  }
}
