// Listens to a room's server-sent events.

import { showConnection } from "../lib/notice.js";

const RETRY_MS = [300, 1000, 2000, 3000];
// A phone that changes network leaves the stream open but dead, and pings cannot be seen from here.
const SILENCE_MS = 45_000;

/** An event stream that reconnects by itself, from the last step seen, and so misses nothing. */
export class RoomEventStream {
  #source = null;
  #timer = 0;
  #failures = 0;
  #version = null;

  /** `handlers` has a function for each of the events snapshot, step and room. */
  constructor(url, handlers) {
    Object.assign(this, { url, handlers });
  }

  open() {
    this.close();
    const query = this.#version === null ? "" : `?after=${this.#version}`;
    this.#source = new EventSource(this.url + query);
    this.#source.onerror = () => this.#lost();
    this.#source.addEventListener("end", () => this.close());
    for (const [name, handle] of Object.entries(this.handlers)) {
      this.#source.addEventListener(name, (event) => {
        const data = JSON.parse(event.data);
        this.#version = (name === "step" ? data : data.state)?.version ?? this.#version;
        this.#failures = 0;
        showConnection(true);
        this.#reopenIn(SILENCE_MS);
        handle(data);
      });
    }
    this.#reopenIn(SILENCE_MS);
  }

  close() {
    this.#source?.close();
    clearTimeout(this.#timer);
  }

  #lost() {
    this.close();
    showConnection(false);
    this.#reopenIn(RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
  }

  #reopenIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.open(), ms);
  }
}
