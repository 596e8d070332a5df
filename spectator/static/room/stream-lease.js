// Lets one tab of a browser at a time hold an event stream. Over plain HTTP a browser has only six
// connections to a server, and Web Locks are not there.

/** Gives the stream to the visible tab that was last opened, shown or touched. */
export class StreamLease {
  #channel = new BroadcastChannel("arena-stream");
  #since = null;
  #wanted = true;

  /** `onChange` is called when `held` has changed. */
  constructor(onChange) {
    this.onChange = onChange;
    this.#channel.onmessage = ({ data: since }) => {
      if (since === null) this.#take();
      else if (this.held && since > this.#since) this.#set(null);
    };
    addEventListener("pointerdown", () => this.#take());
    addEventListener("pagehide", () => this.#release());
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.#release() : this.#take(),
    );
    queueMicrotask(() => this.#take());
  }

  get held() {
    return this.#since !== null;
  }

  /** Gives up the stream for good. */
  end() {
    this.#wanted = false;
    this.#release();
  }

  #take() {
    if (this.held || document.hidden || !this.#wanted) return;
    // Of two tabs that take it at once the later keeps it, and the fraction settles a tie.
    this.#set(Date.now() + Math.random());
    this.#channel.postMessage(this.#since);
  }

  #release() {
    if (!this.held) return;
    this.#set(null);
    this.#channel.postMessage(null);
  }

  #set(since) {
    this.#since = since;
    this.onChange();
  }
}
