// Turns a file's hunks into lines, with their syntax and their changed words marked.
import { diffWordsWithSpace } from "diff";
import { visible } from "./words.js";

/** Longer texts take too long to colour or to compare. */
const LONGEST_TEXT = 100_000;
const LONGEST_LINE = 400;

/** @param {string} hunks @returns {DiffLine[]} */
function parse(hunks) {
  let [old, now] = [0, 0];
  return hunks
    .split("\n")
    .slice(0, -1)
    .map((line) => {
      const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (header) [old, now] = [Number(header[1]), Number(header[2])];
      const text = visible(header ? line : line.slice(1));
      const common = { text, spans: [{ text, style: "" }] };
      if (header || line[0] === "\\") return { ...common, kind: header ? "hunk" : "remark" };
      if (line[0] === "+") return { ...common, kind: "added", now: now++ };
      return line[0] === "-" ? { ...common, kind: "removed", old: old++ } : { ...common, kind: "same", old: old++, now: now++ };
    });
}

/** Of the highlighter's HTML, only the text and the class names are taken. @param {DiffLine[]} lines @param {string} language */
function colour(lines, language) {
  const text = lines.map((line) => line.text).join("\n");
  if (text.length > LONGEST_TEXT) return;
  const html = hljs.highlight(text, { language, ignoreIllegals: true }).value;
  const root = new DOMParser().parseFromString(`<body><div>${html}`, "text/html").body;
  if (root.textContent !== text) return;
  for (const line of lines) line.spans = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let at = 0, node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const [index, part] of (node.textContent ?? "").split("\n").entries()) {
      if (index) at++;
      lines[at]?.spans.push({ text: part, style: node.parentElement?.className ?? "" });
    }
  }
}

/** Cuts the line's spans where a changed word begins or ends. @param {DiffLine} line @param {import("diff").Change[]} words */
function mark(line, words) {
  const rest = line.spans.map((span) => ({ ...span }));
  line.spans = [];
  for (const word of words) {
    for (let due = word.value.length, span = rest[0]; due > 0 && span; span = rest[0]) {
      const text = span.text.slice(0, due);
      line.spans.push({ text, style: word.added || word.removed ? `${span.style} changed` : span.style });
      due -= text.length;
      span.text = span.text.slice(text.length);
      if (!span.text) rest.shift();
    }
  }
}

/** Puts each removed line beside the added one that took its place. @param {DiffLine[]} lines @returns {DiffPair[]} */
function pair(lines) {
  /** @type {DiffPair[]} */
  const pairs = [];
  let open = 0;
  for (const line of lines) {
    const waiting = pairs[open];
    if (line.kind === "removed") pairs.push({ left: line });
    else if (line.kind !== "added") open = pairs.push({ left: line, right: line });
    else if (waiting) [waiting.right, open] = [line, open + 1];
    else open = pairs.push({ right: line });
  }
  return pairs;
}

/** @param {string} path @param {string} hunks */
export function diffLines(path, hunks) {
  const lines = parse(hunks);
  const language = path.replace(/.*[./]/s, "").toLowerCase();
  if (/^\w+$/.test(language) && !(language in {}) && hljs.getLanguage(language)) {
    colour(
      lines.filter((line) => line.old),
      language,
    );
    colour(
      lines.filter((line) => line.now),
      language,
    );
  }
  const pairs = pair(lines);
  for (const { left, right } of hunks.length > LONGEST_TEXT ? [] : pairs) {
    if (left && right && left !== right && Math.max(left.text.length, right.text.length) < LONGEST_LINE) {
      const words = diffWordsWithSpace(left.text, right.text);
      const kept = words
        .filter((word) => !word.added && !word.removed)
        .map((word) => word.value.trim())
        .join("");
      if (kept.length * 3 > right.text.trim().length) {
        mark(
          left,
          words.filter((word) => !word.added),
        );
        mark(
          right,
          words.filter((word) => !word.removed),
        );
      }
    }
  }
  return { lines, pairs };
}
