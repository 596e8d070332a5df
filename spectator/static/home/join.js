// The panel for joining a room by its code, and the dialogs for getting a lost seat back.

import { post, RequestError, sleep } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { errorMessage } from "../lib/notice.js";
import { postOnce } from "../lib/unanswered.js";
import { openDialog } from "../widgets/dialog.js";
import { cardsField, textField } from "../widgets/fields.js";
import { formDialog, RequestForm } from "../widgets/request-form.js";

const POLL_MS = 1500;
const REFUSED = "The request was turned down, or nobody approved it in time. You can ask again.";

const linkedCode = /^\/join\/([\w-]+)/.exec(location.pathname)?.[1];
const enter = (room) => location.assign(`/rooms/${room}`);

let form = null;

async function join(data) {
  const { code, name } = Object.fromEntries(data);
  try {
    enter((await postOnce("/api/rooms/join", { code, name })).room);
  } catch (error) {
    if (error.code !== "already_started") throw error;
    await chooseSeat(code, name);
  }
}

async function chooseSeat(code, name) {
  const { room_name, status, seats } = await post("/api/rejoin/seats", { code });
  if (status === "ended") throw new RequestError("That game is over.");
  if (seats.length === 0) {
    throw new RequestError("That game has started. If you had a seat, sign in to get it back.");
  }
  const value = seats.find((seat) => seat.name.toLowerCase() === name.trim().toLowerCase())?.id;
  const options = seats.map((seat) => ({ value: seat.id, text: seat.name }));
  const fields = () => [
    h("p", h("strong", room_name), " has already started. If you had a seat, ask for it back."),
    cardsField("seat", "Your seat", options, { value }),
  ];
  formDialog("Get your seat back", fields, "Ask for this seat", async (data) => {
    const asked = await post("/api/rejoin", { code, seat: data.get("seat") });
    return () => awaitApproval(code, asked);
  });
}

async function awaitApproval(code, { check, ticket }) {
  openDialog("Waiting for approval", () => [
    h("p", "Ask the host to approve this request. It shows on their screen as:"),
    h("p.big-code", check),
    h("p.muted", "Keep this page open. It takes you to the table once they agree."),
  ]);
  let answer = { status: "pending" };
  while (answer.status === "pending") {
    await sleep(POLL_MS);
    answer = await post("/api/rejoin/claim", { code, ticket }).catch((error) =>
      error.transient ? answer : { problem: errorMessage(error) },
    );
  }
  if (answer.status === "approved") enter(answer.room);
  else openDialog("No seat", () => h("p", answer.problem ?? REFUSED));
}

export function joinPanel(user, redraw) {
  form ??= new RequestForm(join, redraw);
  const fields = h(
    ".join-fields",
    textField("code", "Room code", {
      required: true,
      value: linkedCode,
      class: "code-input",
      autocapitalize: "characters",
      spellcheck: "false",
    }),
    textField("name", "Your name", { required: true, value: user?.username }),
  );
  return [
    h("h2", "Take a seat"),
    form.view(fields, h("button", { class: (!user || linkedCode) && "primary" }, "Join")),
    h("small.hint", "Lost your seat in a running game? Join again with the same code."),
  ];
}
