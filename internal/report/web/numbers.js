/** @import { Value } from "./types.js" */

/** @type {Intl.NumberFormat[]} A formatter is slow to make. */
const formats = [];

/** @param {Value} value */
export function numberText(value, digits = 6) {
  if (value === null || !Number.isFinite(value)) return "none";
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-6)) return Number(value.toPrecision(digits)).toExponential();
  const shown = Math.max(digits, Math.floor(Math.log10(size)) + 1);
  formats[shown] ??= new Intl.NumberFormat("en", {
    maximumSignificantDigits: shown,
  });
  return formats[shown].format(value + 0);
}

/**
 * @param {number} length
 * @param {string} unit
 */
export function lengthText(length, unit) {
  if (unit === "m" && length >= 1000) return `${numberText(length / 1000, 4)} km`;
  return `${numberText(length, 5)} ${unit}`.trim();
}

/** @param {number} seconds */
export function secondsText(seconds) {
  return seconds < 1 ? `${numberText(seconds * 1000, 2)} ms` : `${numberText(seconds, 3)} s`;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * Returns the first of 1, 2 and 5 times a power of ten that is not below `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
}

/**
 * Returns the multiples of a step within a range.
 * @param {number} step
 * @param {number} low
 * @param {number} high
 */
export function multiples(step, low, high) {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.min(Math.floor(high / step + 1e-9) - first + 1, 200);
  return Array.from({ length }, (_, i) => (first + i) * step);
}

/**
 * Returns the index of the last entry of a rising list that is at most `key`, or -1.
 * @param {ArrayLike<number>} list
 * @param {number} key
 */
export function lastUpTo(list, key) {
  let [low, high] = [-1, list.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (list[middle] <= key) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * Reads a track at a position. It has no value before its first entry, and keeps its last.
 * @param {ArrayLike<number>} at
 * @param {ArrayLike<Value>} values
 * @param {number} position
 */
export function valueAt(at, values, position) {
  const i = lastUpTo(at, position);
  const [from, to] = [values[i] ?? null, values[i + 1] ?? null];
  if (from === null || to === null) return from;
  return from + (to - from) * ((position - at[i]) / (at[i + 1] - at[i]));
}
