// Follows a room: by server-sent events where they get through, and otherwise by polling.

import { RequestError, request, writes } from "../lib/api.js";
import { isEmbedded } from "../lib/embedded.js";
import { showConnection } from "../lib/notice.js";
import { StreamLease } from "./stream-lease.js";

const POLL_MS = { behind: 200, visible: 1000, hiddenPlayer: 3000, hiddenWatcher: 30_000 };
// A stream that is buffered or dead looks like a quiet one, so a poll checks on it after this long.
const SILENCE_MS = { opening: 2000, afterWrite: 1000, usual: 10_000 };
const POLL_TIMEOUT_MS = 10_000;
// How long to poll after a stream's first, second... failure in a row, before trying another.
const RETRY_MS = [0, 5000, 30_000, 120_000, 600_000];

// The fields of a room's description that change with no `room` event.
const DRIFTING = ["clocks", "version", "spent_usd"];

const without = (names, room) =>
  JSON.stringify(room, (name, value) => (names.includes(name) ? undefined : value));

const differ = (one, other, ignored) =>
  without(["state", ...ignored], one) !== without(["state", ...ignored], other);

/** Hands a room's events to `handlers`, once and in order, however they arrive. */
export class RoomEventStream {
  #lease = null;
  #source = null;
  #version = null;
  #room = null;
  #timer = 0;
  #epoch = 0; // counts whatever makes the answer to an earlier poll out of date
  #openedAt = 0;
  #heardAt = 0;
  #failures = 0;
  #retryAt = 0;
  #closed = false;

  /**
   * `url` is the stream's address. `handlers` has a function for each event, and `refused(error)` for
   * a room that is not there.
   */
  constructor(url, handlers) {
    Object.assign(this, { url, handlers });
  }

  open() {
    this.#lease = new StreamLease(() => this.#plan());
    writes.addEventListener("answered", ({ detail: sentAt }) => {
      if (!this.#source) this.#pollIn(0);
      else if (this.#heardAt < sentAt) this.#pollIn(SILENCE_MS.afterWrite);
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && !this.#source) this.#pollIn(0);
    });
    if (document.hidden) this.#pollIn(0);
  }

  close() {
    this.#closed = true;
    this.#epoch++;
    this.#disconnect();
    this.#lease.end();
    clearTimeout(this.#timer);
  }

  get #after() {
    return `after=${this.#version ?? ""}`;
  }

  /** Opens or gives up the stream as is due, and sets the time of the next poll. */
  #plan() {
    if (this.#closed) return;
    if (!this.#lease.held) this.#disconnect();
    else if (!this.#source && performance.now() >= this.#retryAt) this.#connect();
    if (this.#source) this.#pollIn(this.#streaming ? SILENCE_MS.usual : SILENCE_MS.opening);
    else if (!document.hidden) this.#pollIn(POLL_MS.visible);
    else this.#pollIn(this.#room?.you.seat ? POLL_MS.hiddenPlayer : POLL_MS.hiddenWatcher);
  }

  /** Whether the open stream has brought anything. A sound one does at once. */
  get #streaming() {
    return this.#heardAt > this.#openedAt;
  }

  #connect() {
    this.#epoch++;
    this.#openedAt = performance.now();
    // An EventSource always sends this site's cookies, so the server is told to ignore them.
    this.#source = new EventSource(`${this.url}?${this.#after}${isEmbedded ? "&embed=1" : ""}`);
    this.#source.onerror = () => {
      this.#giveUp();
      this.#pollIn(0);
    };
    for (const event of new Set([...Object.keys(this.handlers), "end", "closed"])) {
      this.#source.addEventListener(event, ({ data }) => {
        this.#epoch++;
        this.#heardAt = performance.now();
        if (this.#heardAt - this.#openedAt > SILENCE_MS.usual) this.#failures = 0;
        showConnection(true);
        this.#pollIn(SILENCE_MS.usual);
        this.#deliver(event, JSON.parse(data));
      });
    }
  }

  #disconnect() {
    this.#source?.close();
    this.#source = null;
  }

  #giveUp() {
    this.#disconnect();
    this.#retryAt = performance.now() + (RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
  }

  #pollIn(ms) {
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(() => this.#poll(), ms);
  }

  async #poll() {
    const epoch = ++this.#epoch;
    const path = `${this.url}?poll=1&${this.#after}`;
    let answer;
    try {
      ({ answer } = await request("GET", path, { timeout: POLL_TIMEOUT_MS }));
      if (!answer.events) throw new RequestError("A tunnel or a portal answered instead.", 0);
    } catch (error) {
      if (epoch === this.#epoch) this.#pollFailed(error);
      return;
    }
    if (epoch !== this.#epoch) return;
    showConnection(true);
    const missed = answer.events.some(({ event, data }) => this.#isNews(event, data, DRIFTING));
    if (this.#source && (missed || !this.#streaming)) this.#giveUp();
    try {
      for (const { event, data } of answer.events) {
        if (this.#isNews(event, data, ["now"])) this.#deliver(event, data);
      }
    } finally {
      if (answer.more) this.#pollIn(POLL_MS.behind);
      else this.#plan();
    }
  }

  #pollFailed(error) {
    if (error.code === "not_found") {
      this.close();
      this.handlers.refused?.(error);
      return;
    }
    if (error.status !== 429) this.#disconnect();
    if (!this.#source) showConnection(false);
    this.#pollIn(error.retryMs);
  }

  /** Whether a polled event tells anything new. Every poll describes the room. */
  #isNews(event, data, ignored) {
    const describes = event === "room" || (event === "snapshot" && !data.state);
    return !describes || differ(data, this.#room, ignored);
  }

  #deliver(event, data) {
    this.#version = (event === "step" ? data : data.state)?.version ?? this.#version;
    if (event === "room" || event === "snapshot") this.#room = data;
    if (event === "end" || event === "closed") this.close();
    this.handlers[event]?.(data);
  }
}
