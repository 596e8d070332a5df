// Requests to the server's JSON routes. The browser's cookie says who is asking.

import { refusalText } from "./refusals.js";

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

async function request(method, path, body) {
  const json = body && {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  let text;
  try {
    response = await fetch(path, { method, ...json });
    text = await response.text();
  } catch {
    throw new RequestError("The server cannot be reached. Try again in a moment.", 0);
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = isJson && text ? JSON.parse(text) : text;
  if (response.ok) return answer;
  const message = refusalText(answer) ?? `The server answered ${response.status}.`;
  throw new RequestError(message, response.status, answer.error);
}

export const get = (path) => request("GET", path);
export const post = (path, body = {}) => request("POST", path, body);
export const patch = (path, body) => request("PATCH", path, body);
export const remove = (path) => request("DELETE", path);

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
