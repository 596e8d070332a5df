// Keeps the id of each request that must not be done twice until it has an answer, across reloads.

import { RequestError, write } from "./api.js";
import { toast } from "./notice.js";
import { stored } from "./storage.js";

export const UNSURE =
  "No answer came, so this may or may not have gone through. Press again: it cannot happen twice.";
export const ALREADY_DONE = "That had already gone through. It was not done twice.";

const unanswered = stored("sessionStorage", "arena-unanswered", {});

// Not randomUUID, which a page served over plain HTTP does not have.
const freshId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function keep(name, attempt) {
  unanswered.set({ ...unanswered.get(), [name]: attempt });
}

/** Returns the `detail` of the request of this name, if it is still without an answer. */
export const unansweredDetail = (name) => unanswered.get()[name]?.detail;

/** Drops a request's id, once it is known to have gone through. */
export const forgetRequest = (name) => keep(name, undefined);

/**
 * Runs `send(id, earlier)`. If an earlier request of this `name` got no answer, `id` is its id and
 * `earlier` is its `detail`. With no answer this time either, throws an error that is `unsure`.
 */
export async function sendOnce(name, send, detail = true) {
  const earlier = unanswered.get()[name];
  const attempt = earlier ?? { id: freshId(), detail };
  keep(name, { ...attempt, page: location.pathname });
  try {
    const answer = await send(attempt.id, earlier?.detail);
    forgetRequest(name);
    return answer;
  } catch (error) {
    // Too many requests is an answer to this try, but says nothing of an earlier one.
    if (error.status === 429 ? !earlier : !error.transient) forgetRequest(name);
    if (!error.transient || error.status === 429) throw error;
    throw Object.assign(new RequestError(UNSURE, error.status, error.code), { unsure: true });
  }
}

/** Posts a request that makes something. Until it has an answer, another makes no second one. */
export const postOnce = (path, body = {}) =>
  sendOnce(path, async (id) => {
    const reply = await write("POST", path, { body, headers: { "Idempotency-Key": id } });
    if (reply.headers.has("Idempotent-Replayed")) toast(ALREADY_DONE);
    return reply.answer;
  });

/** Says, once, that the page was left or reloaded while a request had no answer. */
export function mentionUnanswered() {
  for (const [name, attempt] of Object.entries(unanswered.get())) {
    if (attempt?.page !== location.pathname) continue;
    keep(name, { ...attempt, page: null });
    toast("Your last press got no answer, so it may or may not have gone through.");
  }
}
