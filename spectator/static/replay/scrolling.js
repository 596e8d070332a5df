// Scrolls a panel to follow the replay, without moving the page around it.

const MARGIN_PX = 32; // clears a heading that sticks to the top

/** Centres the elements from `first` to `last` in `box`, unless they are in view there already. */
export function keepInView(box, first, last = first) {
  const frame = box.getBoundingClientRect();
  const { top } = first.getBoundingClientRect();
  const { bottom } = last.getBoundingClientRect();
  if (top >= frame.top + MARGIN_PX && bottom <= frame.bottom) return;
  box.scrollTop += top - frame.top - Math.max(0, (frame.height - (bottom - top)) / 2);
}
