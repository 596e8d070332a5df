// Says in a word who is at a seat.

/** Returns the word for a seat, as the room describes it, unless its player is simply there. */
export function seatStatus({ stand_in, revoked, trouble, away, connected }) {
  if (trouble) return "Stopped";
  if (stand_in) return "Bot plays";
  if (revoked) return "Revoked";
  if (away) return "Away";
  return connected ? null : "Offline";
}
