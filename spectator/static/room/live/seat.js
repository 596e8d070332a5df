// The viewer's own seat in a game in progress.

import { get, post, sleep } from "../../lib/api.js";
import { attempt, errorMessage } from "../../lib/notice.js";
import { retryUntilAnswered } from "../../lib/startup.js";
import { openActionForm } from "../forms/action-form.js";
import { formFor } from "../forms/catalog.js";

// Always open to a solvent player, so the server does not list them.
const UNLISTED = ["set_orders", "resign"];

// Moves that cost money at one press, so their dry run is shown beside the button.
const PAID_BY_BUTTON = ["buy_property", "pay_jail_fine"];

const IDLE_PAUSE_MS = 200; // keeps a seat at a fast table within its rate limit

const freshId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Fetches the seat's state, tells which moves are legal, and previews and sends them. */
export class Seat {
  /** The seat's full state, as an agent would get it. */
  state = null;
  /** The dry run of the move in PAID_BY_BUTTON that is open, if one is. */
  paidMovePreview = null;
  #busy = false;
  #asking = false;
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

  /** Whether a move may be sent now. */
  get ready() {
    return this.current && !this.#busy;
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
    if (this.#asking || this.player.bankrupt) return;
    this.#asking = true;
    await attempt(async () => {
      while (this.#behind()) {
        if (this.state && !this.table.state.to_act.includes(this.id)) await sleep(IDLE_PAUSE_MS);
        const asOf = this.#status;
        await this.#adopt(await retryUntilAnswered(() => get(`${this.api}/state`)));
        this.#statusSeen = asOf;
      }
    });
    this.#asking = false;
    this.onChange();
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
  preview = (type, payload) => post(`${this.api}/previews`, { type, payload });

  /** Sends an action. Throws a RequestError if it is refused. */
  async act(type, payload) {
    const body = { type, payload, action_id: freshId(), detail: "full" };
    await this.#adopt((await post(`${this.api}/actions`, body)).state);
  }

  /** Sends a move from a single button. Ending a turn against a warning asks first. */
  async play(type, payload = {}) {
    if (this.#busy) return;
    if (type === "end_turn" && this.state.warnings) return this.open(type);
    this.#busy = true;
    await attempt(() => this.act(type, payload));
    this.#busy = false;
    this.onChange();
  }

  /** Opens an action's form. `preset` has starting values for its fields. */
  open(type, preset) {
    openActionForm(this, type, formFor(this.table, type), preset);
  }
}
