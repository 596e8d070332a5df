// The viewer's own seat in a game in progress.

import { ask, get, RequestError, sleep } from "../../lib/api.js";
import { attempt, errorMessage } from "../../lib/notice.js";
import { settlingMs } from "../../lib/presses.js";
import { retryUntilAnswered } from "../../lib/startup.js";
import { forgetRequest } from "../../lib/unanswered.js";
import { openActionForm } from "../forms/action-form.js";
import { formFor } from "../forms/catalog.js";
import { showRaiseMoney } from "../forms/raise-money.js";
import { shortfallsFor } from "../forms/shortfall.js";
import { sendMove, tooLate } from "./send-move.js";
import { situationOf, subjectOf, turnSubject } from "./subjects.js";

// Always open to a solvent player, so the server does not list them.
const UNLISTED = ["set_orders", "resign"];

// Moves that cost money at one press, so their dry run is shown beside the button.
const PAID_BY_BUTTON = ["buy_property", "pay_jail_fine"];

const IDLE_PAUSE_MS = 200; // keeps a seat at a fast table within its rate limit

const STEP_WAIT_MS = 1500; // for the step that shows whether a move with no answer was made

const MAYBE_MADE =
  "No answer came, so that move may or may not have been made. The table will show which.";

/** Fetches the seat's state, tells which moves are legal, and previews and sends them. */
export class Seat {
  /** The seat's full state, as an agent would get it. */
  state = null;
  /** The dry run of the move in PAID_BY_BUTTON that is open, if one is. */
  paidMovePreview = null;
  #busy = false;
  #asking = false;
  #situation = null; // that the move buttons were drawn for
  #settling = 0;
  #movedAt = 0; // the version that the seat's last move made
  #status = null;
  #statusSeen = null;

  constructor(table, api, onChange) {
    Object.assign(this, { table, api, onChange, id: table.you });
  }

  /** What ending the turn would do to the seat, in a person's words. */
  get warnings() {
    return this.state.for_people?.warnings ?? [];
  }

  get player() {
    return this.table.player(this.id);
  }

  /** Whether the seat's state is for the position on show. */
  get current() {
    return this.state?.state_version === this.table.state.version;
  }

  /** Whether the move buttons may be pressed. A rival's talk or business leaves them so. */
  get ready() {
    const { state } = this.table;
    if (this.#busy || this.#settling || state.version < this.#movedAt) return false;
    return this.#situation === situationOf(state, this.id);
  }

  /** Notes that the buttons are being drawn afresh. New ones ignore a press meant for the old. */
  buttonsDrawn() {
    const situation = situationOf(this.table.state, this.id);
    if (situation !== this.#situation) this.#ignorePresses();
    this.#situation = situation;
  }

  #ignorePresses() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = 0;
      this.onChange();
    }, settlingMs());
  }

  legalTypes() {
    const listed = (this.state?.legal_actions ?? []).map(({ type }) => type);
    return this.player.bankrupt || this.table.state.ending ? [] : [...listed, ...UNLISTED];
  }

  may = (type) => this.legalTypes().includes(type);
  examples = (type) => this.state.legal_actions?.find((a) => a.type === type)?.examples ?? [];
  chaired = () => this.table.chairedBy(this.id);
  othersCorps = () => this.table.corps().filter((c) => c.chairman && c.chairman !== this.id);
  loans = () => [this.id, ...this.chaired().map((c) => c.ticker)].flatMap(this.table.loansOf);

  /** Fetches the seat's state if the table, or the room's status, has moved on from it. */
  async catchUp(status) {
    this.#status = status;
    if (this.player.bankrupt) return this.onChange();
    if (this.#asking) return;
    await attempt(() => this.#askWhileBehind());
    this.onChange();
  }

  async #askWhileBehind() {
    this.#asking = true;
    try {
      while (this.#behind()) {
        if (this.state && !this.table.state.to_act.includes(this.id)) await sleep(IDLE_PAUSE_MS);
        const asOf = this.#status;
        await this.#adopt(await retryUntilAnswered(() => get(`${this.api}/state`)));
        this.#statusSeen = asOf;
      }
    } finally {
      // With no await since the last look, or a poll's next step would be missed.
      this.#asking = false;
    }
  }

  #behind = () =>
    this.#statusSeen !== this.#status || this.state.state_version < this.table.state.version;

  async #adopt(state) {
    const paid = state.legal_actions?.find(({ type }) => PAID_BY_BUTTON.includes(type));
    // A preview that cannot be had is left out: the move itself will say what is wrong.
    const answer = paid && (await this.preview(paid.type, {}).catch(errorMessage));
    if (state.state_version < this.state?.state_version) return;
    this.state = state;
    this.paidMovePreview = answer?.dry_run;
    this.onChange();
  }

  /** Dry-runs an action. Resolves to {dry_run} or {refusal}. */
  preview = (type, payload) => ask(`${this.api}/previews`, { type, payload });

  /** Returns the name under which a move's action_id is kept until it has an answer. */
  requestName = (type, subject, more) => JSON.stringify([this.api, type, subject?.key, more]);

  /**
   * Sends an action, and throws a RequestError unless it is made. `name` is from `requestName`, and
   * `subject` is what the action was about when the player chose it.
   */
  async act(type, payload, { name, subject }) {
    const { warnings } = this;
    const check = async () => {
      const { state } = await get(this.api);
      const now = subjectOf(state, type, payload) ?? turnSubject(state);
      if (now.key !== subject.key) throw tooLate(subject.gone);
      if (type !== "end_turn") return state.version;
      await this.#adopt(await get(`${this.api}/state`));
      if (this.warnings.every((each) => warnings.includes(each))) return state.version;
      throw tooLate("There is a new warning.");
    };
    const version = Math.min(this.table.state.version, this.state?.state_version ?? 0);
    const shown = subject && !subject.named ? { version, check } : null;
    const state = await sendMove(this.api, name, { type, payload }, shown);
    this.#movedAt = Math.max(this.#movedAt, state.state_version);
    await this.#adopt(state);
  }

  /** Sends a move from a single button. Ending a turn while money is owed asks first. */
  async play(type, payload = {}) {
    if (this.#busy) return;
    if (type === "end_turn" && shortfallsFor(this, type).length > 0) return this.open(type);
    const { state } = this.table;
    const { version } = state;
    const subject = subjectOf(state, type, payload) ?? turnSubject(state);
    const name = this.requestName(type, subject, payload);
    this.#busy = true;
    this.onChange();
    await attempt(async () => {
      try {
        await this.act(type, payload, { name, subject });
      } catch (error) {
        if (!error.unsure) throw error;
        // "Press again" would be bad advice, as the button may by now stand for the next move.
        await sleep(STEP_WAIT_MS);
        if (!this.#hasMade(type, version)) throw new RequestError(MAYBE_MADE, error.status);
        forgetRequest(name);
      }
    });
    this.#busy = false;
    this.#ignorePresses();
    this.onChange();
  }

  #hasMade = (type, after) =>
    this.table.steps.some(
      (step) => step.version > after && step.seat === this.id && step.type === type,
    );

  /** Opens an action's form, filled in from the payload `preset`. See `openActionForm`. */
  open(type, preset, raising) {
    openActionForm(this, type, formFor(this.table, type), preset, raising);
  }

  /** Opens the ways to raise what the seat lacks for the move `purpose`, such as "end_turn". */
  raiseMoney(purpose) {
    showRaiseMoney(this, purpose);
  }
}
