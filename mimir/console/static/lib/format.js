const UNITS = { day: 86400, hour: 3600, minute: 60 };
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export const ROLE_NAMES = { PM: "PM", WORKER: "Worker", QC: "QC" };

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const lines = ({ startLine, endLine }) =>
  startLine === endLine ? `${startLine}` : `${startLine}–${endLine}`;

/** Rounded down, so that 89.97 never reads as a 90.0 that missed the target. */
export const percent = (value) => `${(Math.floor(value * 10 + 1e-9) / 10).toFixed(1)}%`;

/** Of a `Spending`. An unknown price is never shown as nothing. */
export function cost({ costUsd, unpricedAttempts }) {
  const known = costUsd === null ? "Unknown" : `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 4 : 2)}`;
  return unpricedAttempts && costUsd !== null ? `${known} + ${number(unpricedAttempts)} unpriced` : known;
}

export function duration(seconds) {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** The lines of a text box that are not blank. */
export const listed = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** `needs_pm` as "Needs PM". */
export function words(name) {
  const text = name.replaceAll("_", " ").replace(/\b(pm|qc)\b/g, (role) => role.toUpperCase());
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function ago(time) {
  const seconds = (Date.now() - new Date(time)) / 1000;
  const unit = Object.keys(UNITS).find((name) => seconds >= UNITS[name]);
  return unit ? relative.format(-Math.floor(seconds / UNITS[unit]), unit) : "just now";
}

/** A test of whether some texts hold every word of `filter`, in any case. */
export function matcher(filter = "") {
  const terms = filter.toLowerCase().split(/\s+/);
  return (...texts) => {
    const text = texts.join(" ").toLowerCase();
    return terms.every((term) => text.includes(term));
  };
}
