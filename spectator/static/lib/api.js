// Requests to the server's JSON routes. The browser's cookie says who is asking.

import { isEmbedded } from "./embedded.js";
import { refusalText } from "./refusals.js";

const READ_MS = 60_000;
const WRITE_MS = 15_000;
const RETRY_MS = 2000;

/** A request that failed. `status` is 0 with no connection; `code` is the server's `error`. */
export class RequestError extends Error {
  name = "RequestError";
  /** The server's whole answer, if it refused. */
  refusal = null;
  /** How long to wait before asking again. */
  retryMs = RETRY_MS;

  constructor(message, status, code) {
    super(message);
    Object.assign(this, { status, code });
  }

  /** Whether the same request may work later. */
  get transient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** Gets an "answered" event after each request that may have changed something. */
export const writes = new EventTarget();

/** Sends a request, and resolves to {answer, headers}. A refusal throws a RequestError. */
export async function request(method, path, { body, headers, timeout = READ_MS } = {}) {
  let response;
  let text;
  try {
    response = await fetch(path, {
      method,
      credentials: isEmbedded ? "omit" : "same-origin",
      headers: body ? { ...headers, "Content-Type": "application/json" } : headers,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(timeout),
    });
    text = await response.text();
  } catch {
    throw new RequestError("No answer came from the server. Try again in a moment.", 0);
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = isJson && text ? JSON.parse(text) : text;
  if (response.ok) return { answer, headers: response.headers };
  const message = refusalText(answer) ?? `The server answered ${response.status}.`;
  const error = new RequestError(message, response.status, answer.error);
  if (answer.error) error.refusal = answer;
  error.retryMs = response.headers.get("Retry-After") * 1000 || RETRY_MS;
  throw error;
}

/** Sends a request that may change something. It gives up soon, as a button is waiting for it. */
export async function write(method, path, options) {
  const sentAt = performance.now();
  try {
    return await request(method, path, { ...options, timeout: WRITE_MS });
  } finally {
    writes.dispatchEvent(new CustomEvent("answered", { detail: sentAt }));
  }
}

const answerOf = async (reply) => (await reply).answer;

export const get = (path) => answerOf(request("GET", path));
/** Posts a question, which changes nothing. */
export const ask = (path, body) => answerOf(request("POST", path, { body, timeout: WRITE_MS }));
/** Posts what is safe to repeat. For what is not, there is `postOnce` in unanswered.js. */
export const post = (path, body = {}) => answerOf(write("POST", path, { body }));
export const patch = (path, body) => answerOf(write("PATCH", path, { body }));
export const remove = (path) => answerOf(write("DELETE", path));

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
