// Asks for a lost seat back, from the home page or the room's, and waits for the answer.

import { ask, RequestError, sleep } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { attempt, errorMessage } from "../../lib/notice.js";
import { stored } from "../../lib/storage.js";
import { postOnce } from "../../lib/unanswered.js";
import { openDialog } from "../../widgets/dialog.js";
import { cardsField } from "../../widgets/fields.js";
import { formDialog } from "../../widgets/request-form.js";

const POLL_MS = 1500;
const REFUSED = "The request was turned down, or nobody approved it in time. You can ask again.";
const BY_ACCOUNT = "If you joined while signed in, sign in on the home page instead.";

/** This tab's unanswered request: {room, ticket, check, page}. */
const pending = stored("sessionStorage", "arena-rejoin", null);

export const enter = (room) => location.assign(`/rooms/${room}`);

/**
 * Offers the guests' seats of the room that `where` names: {code} or {room}. `why` opens the
 * dialog, and the seat called `name` is chosen to begin with.
 */
export async function chooseSeat(where, why, name = "") {
  const { status, seats: all } = await ask("/api/rejoin/seats", where);
  const named = all.filter((seat) => seat.name.toLowerCase() === name.trim().toLowerCase());
  // Before the start, a name is given only if it is taken, and then it is that seat or none.
  const seats = name && status === "waiting" ? named : all;
  if (status === "ended") throw new RequestError("That game is over.");
  if (seats.length === 0) throw new RequestError(`${why} ${BY_ACCOUNT}`);
  const options = seats.map((seat) => ({ value: seat.uid, text: seat.name }));
  const fields = () => [
    h("p", why),
    cardsField("seat", "Your seat", options, { value: named[0]?.uid }),
    h("small.hint", `The host will be asked to approve. ${BY_ACCOUNT}`),
  ];
  formDialog("Get your seat back", fields, "Ask for this seat", async (data) => {
    const asked = await postOnce("/api/rejoin", { ...where, seat: data.get("seat") });
    pending.set({ ...asked, page: location.pathname });
    return resumeRequest;
  });
}

/** Draws the button that starts a request on a room's page, if the viewer could need it. */
export function rejoinButton({ id, you, seats, status }) {
  const choose = () => chooseSeat({ room: id }, "This browser has no seat here. Which is yours?");
  const seatless = !you.seat && !you.host && !["removed", "left"].includes(you.lost);
  const possible = seatless && status !== "ended" && seats.some(({ guest }) => guest);
  return possible && button("Get my seat back", () => attempt(choose), "", { key: "rejoin" });
}

/** Shows the request that this page has made, if there is one, and waits for its answer. */
export async function resumeRequest() {
  const { room, ticket, check, page } = pending.get() ?? {};
  if (page !== location.pathname) return;
  openDialog("Waiting for approval", () => [
    h("p", "Ask the host to approve this request. It shows on their screen as:"),
    h("p.big-code", check),
    h("p.muted", "Keep this page open. It takes you to the table once they agree."),
  ]);
  let answer = { status: "pending" };
  while (answer.status === "pending") {
    await sleep(POLL_MS);
    if (pending.get()?.ticket !== ticket) return; // a later request has taken its place
    answer = await postOnce("/api/rejoin/claim", { room, ticket }).catch((error) =>
      error.transient ? answer : { problem: errorMessage(error) },
    );
  }
  pending.set(null);
  if (answer.status === "approved") enter(room);
  else openDialog("No seat", () => h("p", answer.problem ?? REFUSED));
}
