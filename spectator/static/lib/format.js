// Formats numbers, money, times and names for people to read.

const dollars = (options) =>
  new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", ...options });

const WHOLE = dollars({ maximumFractionDigits: 0 });
const CENTS = dollars({});
const SHORT = dollars({ notation: "compact", maximumSignificantDigits: 3 });
const FINE = dollars({ minimumFractionDigits: 2, maximumFractionDigits: 4 });
const LIST = new Intl.ListFormat("en-GB");

const minus = (text) => text.replace("-", "−");

export const money = (amount) => minus((Number.isInteger(amount) ? WHOLE : CENTS).format(amount));
export const roundMoney = (amount) => money(Math.round(amount) || 0);
export const shortMoney = (amount) => minus(SHORT.format(amount));
export const sharePrice = (amount) => FINE.format(amount);
/** Formats real dollars spent on models, which may be under a cent. */
export const cost = (amount) =>
  amount == null ? "unknown" : (amount < 0.1 ? FINE : CENTS).format(amount);
export const count = (number) => minus(number.toLocaleString("en-US"));
export const percent = (fraction) => `${Math.round(fraction * 100)}%`;
export const signed = (number, show = money) => (number > 0 ? "+" : "") + show(number);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const list = (names) => LIST.format(names);
export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Turns an id into a label: "pay_jail_fine" into "Pay jail fine". */
export const label = (name) => capitalize(name.replaceAll(/[_-]/g, " "));

/** Formats seconds as "m:ss" or "h:mm:ss". */
export function duration(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(whole % 60)}`;
}
