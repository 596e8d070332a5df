// Requests to the server's JSON routes. The browser's cookie says who is asking.

import { refusalText } from "./refusals.js";

const READ_MS = 60_000;
const WRITE_MS = 15_000;

/** A request that failed. `status` is 0 with no connection; `code` is the server's `error`. */
export class RequestError extends Error {
  name = "RequestError";

  constructor(message, status, code) {
    super(message);
    Object.assign(this, { status, code });
  }

  /** Whether the same request may work later. */
  get transient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** Sends a request, and resolves to {answer, headers}. A refusal throws a RequestError. */
export async function request(method, path, body, headers = {}) {
  let response;
  let text;
  try {
    response = await fetch(path, {
      method,
      headers: body ? { ...headers, "Content-Type": "application/json" } : headers,
      body: body && JSON.stringify(body),
      // A write whose answer is lost on the way would otherwise keep its button waiting for ever.
      signal: AbortSignal.timeout(method === "GET" ? READ_MS : WRITE_MS),
    });
    text = await response.text();
  } catch {
    throw new RequestError("No answer came from the server. Try again in a moment.", 0);
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = isJson && text ? JSON.parse(text) : text;
  if (response.ok) return { answer, headers: response.headers };
  const message = refusalText(answer) ?? `The server answered ${response.status}.`;
  throw new RequestError(message, response.status, answer.error);
}

const answerTo = async (...call) => (await request(...call)).answer;

export const get = (path) => answerTo("GET", path);
/** Posts what is safe to repeat. For what is not, there is `postOnce` in unanswered.js. */
export const post = (path, body = {}) => answerTo("POST", path, body);
export const patch = (path, body) => answerTo("PATCH", path, body);
export const remove = (path) => answerTo("DELETE", path);

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
