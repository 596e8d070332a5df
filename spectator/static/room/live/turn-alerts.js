// Tells a player who has asked for it that the game is waiting for them.

import { toast } from "../../lib/notice.js";
import { stored } from "../../lib/storage.js";
import { checkField } from "../../widgets/fields.js";

const BUZZ_MS = [150, 80, 150];
const WORKER = "/static/room/live/notification-worker.js";

const wanted = stored("localStorage", "arena-turn-alerts", false);

// Browsers keep notifications from pages that are served over plain HTTP.
const canNotify = () => isSecureContext && "Notification" in globalThis;
const mayNotify = () => canNotify() && Notification.permission === "granted";

/** Draws the checkbox by which a player asks for alerts, in every room on this browser. */
export function turnAlertsField() {
  const onchange = async ({ target }) => {
    wanted.set(target.checked);
    if (!target.checked) return;
    buzz();
    if (canNotify() && (await Notification.requestPermission()) !== "granted") {
      toast("This browser blocks notifications from here, so you will hear a tone instead.");
    }
  };
  const hint = canNotify()
    ? "A buzz, and a notification if you are in another tab."
    : "A buzz, and a tone if you are in another tab. Notifications need an https address.";
  return checkField("turn_alerts", "Tell me when it is my move", {
    checked: wanted.get(),
    hint,
    onchange,
  });
}

/** Alerts the player once for each time that the game starts to wait for them. */
export class TurnAlerts {
  #awaited = null;
  #notification = null;

  /** `awaited` names what the game is waiting for the player to do, or is null. */
  update(awaited, room, text) {
    if (awaited === this.#awaited) return;
    const fresh = this.#awaited === null;
    this.#awaited = awaited;
    this.#notification?.then((shown) => shown?.close());
    this.#notification = null;
    if (awaited === null || !wanted.get()) return;
    const away = document.hidden || !document.hasFocus();
    if (away || fresh) buzz();
    if (away && mayNotify()) this.#notification = notify(room, text).catch(tone);
    else if (away) tone();
  }
}

// A page may neither buzz nor sound until it has been touched.
const touched = () => navigator.userActivation?.hasBeenActive ?? true;

function buzz() {
  if (touched()) navigator.vibrate?.(BUZZ_MS);
}

function tone() {
  if (!touched()) return;
  const audio = new AudioContext();
  const note = new OscillatorNode(audio, { frequency: 660 });
  note.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  note.onended = () => audio.close();
  note.start();
  note.stop(audio.currentTime + 0.25);
}

/** Shows a notification, and resolves to it. A hidden page can buzz only through one. */
async function notify(room, body) {
  const title = `Your move · ${room.name}`;
  const options = { body, tag: room.id, renotify: true, vibrate: BUZZ_MS, data: location.href };
  try {
    return Object.assign(new Notification(title, options), { onclick: () => focus() });
  } catch {
    // Phones allow them only from a service worker.
    const registration = await navigator.serviceWorker.register(WORKER);
    const worker = registration.installing ?? registration.waiting;
    while (worker && !registration.active) {
      await new Promise((next) => worker.addEventListener("statechange", next, { once: true }));
    }
    await registration.showNotification(title, options);
    return (await registration.getNotifications({ tag: room.id }))[0];
  }
}
