const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const moments = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

/** @param {number} n */
export const count = (n) => whole.format(n);

/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** Rounds to 0% or 100% only what is exactly that. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  if (share > 0.99 && share < 1) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms > 0 && ms < 1) return "<1 ms";
  return ms < 1000 ? `${count(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {string | number} time */
export const moment = (time) => moments.format(new Date(time));

/** Turns a name from the API, such as "input:self_harm", into words. @param {string} name */
export function words(name) {
  const spaced = name.replaceAll("_", " ").replaceAll(":", " · ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);
