// Numbers, times and states as the page writes them.

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} amount */
export const dollars = (amount) => (amount > 0 && amount < 0.01 ? "under $0.01" : `$${amount.toFixed(2)}`);

/** @param {Usage} usage */
export const tokens = (usage) => usage.input + usage.cached + usage.output;

/** The cost, or the tokens where that is not known. @param {Usage} usage */
export function cost(usage) {
  if (usage.costUsd) return dollars(usage.costUsd);
  return tokens(usage) ? `${tokens(usage).toLocaleString("en", { notation: "compact" })} tokens` : "";
}

/** @param {number} millis */
export function duration(millis) {
  const seconds = Math.round(millis / 1000);
  if (seconds < 60) return `${Math.max(1, seconds)}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** The time of day if it is today, else the date. @param {string} time */
export function moment(time) {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit" })
    : date.toLocaleDateString(undefined, { month: "short", day: "numeric" });
}

/** @param {string} path */
export const folder = (path) => path.slice(path.lastIndexOf("/") + 1);

/** Spells out the characters that would hide or reorder what a reviewer reads. @param {string} text */
export const visible = (text) =>
  text.replace(/[^\P{Cc}\t]|[\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu, (character) =>
    character === "\r" ? "␍" : `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );

/** Without a terminal's colour codes. @param {string} text */
export const plain = (text) => text.replace(/\p{Cc}\[[\d;]*[mK]/gu, "");

/** @param {{ status: Status }} run */
export const isAtWork = (run) => ["queued", "running", "waiting"].includes(run.status);

/** A word for where a run stands, and its colour. @param {Run} run @returns {[string, Tone]} */
export function state(run) {
  if (isAtWork(run)) return [run.status, run.status === "running" ? "busy" : "quiet"];
  if (run.continuedBy) return ["continued", "quiet"];
  if (run.status === "held") return ["to review", "attention"];
  if (run.deliveredTo) return [run.awaitsLanding ? "on a branch" : "landed", "good"];
  if (run.pushedTo && !run.awaitsPush) return ["pushed", "good"];
  if (run.status === "succeeded") return run.awaitsLanding || run.keptUncommitted ? ["not merged", "quiet"] : ["done", "good"];
  if (run.status === "failed" && run.error?.code === "check_failed") return ["check failed", "bad"];
  if (run.error?.code === "conflict") return [run.mergeConflict ? "merge conflict" : "blocked by your changes", "attention"];
  return [run.status, run.status === "failed" || run.status === "abandoned" ? "bad" : "quiet"];
}
