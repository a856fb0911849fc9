// One file of a diff, unified or side by side, with the comments on its lines. It is drawn when it nears the window.
import { Component, h } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { diffLines } from "./diff-lines.js";
import { button, diffSize, form, textBox } from "./parts.js";
import { count, visible } from "./words.js";

const MOST_LINES_UNASKED = 2000;
const LINE_HEIGHT = 20;

/** @type {Record<string, string>} */
const MODES = { 100644: "not executable", 100755: "executable", 120000: "symbolic link", 160000: "submodule" };

/** @typedef {{ file: FileChange, id?: string, split?: boolean, comments?: LineComment[], onComment?: (comment: LineComment) => void }} Props */

/** @param {LineComment} one @param {LineComment} other */
export const sameLine = (one, other) =>
  one.path === other.path && one.removed === other.removed && one.line === other.line && one.quote === other.quote;

/** Every key is saved as it is typed, so nothing is lost on the way to sending. @param {{ comment: LineComment, onChange: (comment: LineComment) => void, onClose: () => void }} props */
function Editor({ comment, onChange, onClose }) {
  const place = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => place.current?.querySelector("textarea")?.focus(), []);
  return h(
    "div",
    { ref: place },
    form(
      "comment",
      onClose,
      textBox("Comment", comment.text, (text) => onChange({ ...comment, text })),
      h("button", null, "Done"),
    ),
  );
}

/** @param {Props & { hunks: string }} props */
function Lines({ file, hunks, split, comments = [], onComment }) {
  const { lines, pairs } = useMemo(() => diffLines(file.path, hunks), [file.path, hunks]);
  const [editing, setEditing] = useState(/** @type {DiffLine | null} */ (null));

  /** @param {DiffLine | undefined} line @param {number | undefined} number */
  const gutter = (line, number) =>
    h(
      "td",
      { class: `number ${line?.kind ?? "none"}` },
      line && number && onComment
        ? h("button", { type: "button", title: "Comment on this line", onClick: () => setEditing(line) }, number)
        : number,
    );
  /** @param {DiffLine | undefined} line */
  const code = (line) =>
    h(
      "td",
      { class: `code ${line?.kind ?? "none"}` },
      line?.spans.map((span) => (span.style ? h("span", { class: span.style }, span.text) : span.text)),
    );

  /** @param {DiffLine | undefined} line */
  function comment(line) {
    if (!line || !onComment || (line !== editing && !comments.length)) return null;
    const blank = { path: file.path, removed: !line.now, line: line.now ?? line.old ?? 0, quote: line.text, text: "" };
    const saved = comments.find((each) => sameLine(each, blank));
    const content =
      line === editing
        ? h(Editor, { comment: saved ?? blank, onChange: onComment, onClose: () => setEditing(null) })
        : saved &&
          h(
            "div",
            { class: "comment" },
            h("p", null, saved.text),
            button("Delete", () => onComment(blank)),
            button("Edit", () => setEditing(line)),
          );
    return content && h("tr", null, h("td", { colSpan: split ? 4 : 3 }, content));
  }

  /** @param {DiffPair} pair */
  function row({ left, right }) {
    const line = right ?? left;
    if (line?.kind === "hunk" || line?.kind === "remark")
      return h("tr", null, h("td", { class: "hunk", colSpan: split ? 4 : 3 }, line.text));
    const cells = split
      ? [gutter(left, left?.old), code(left), gutter(right, right?.now), code(right)]
      : [gutter(line, line?.old), gutter(line, line?.now), code(line)];
    return [h("tr", null, cells), left !== right && comment(left), comment(right)];
  }

  const columns = (split ? ["number", "", "number", ""] : ["number", "number", ""]).map((style) => h("col", { class: style }));
  return h(
    "table",
    { class: "diff" },
    h("colgroup", null, columns),
    h("tbody", null, (split ? pairs : lines.map((right) => ({ right }))).map(row)),
  );
}

/** @param {Props} props */
function Content(props) {
  const { hunks, binary, insertions, deletions } = props.file;
  const place = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [near, setNear] = useState(false);
  const [asked, setAsked] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && setNear(true), {
      rootMargin: "1000px",
    });
    if (place.current) observer.observe(place.current);
    return () => observer.disconnect();
  }, [hunks]);
  if (binary) return h("p", { class: "note" }, "This is a binary file.");
  if (hunks === undefined) return h("p", { class: "note" }, "This change is too large to show here. Read it with: outpost diff");
  if (!hunks) return h("p", { class: "note" }, "No line has changed.");
  if (insertions + deletions > MOST_LINES_UNASKED && !asked)
    return h(
      "p",
      { class: "note" },
      button(`Show ${count(insertions + deletions, "changed line")}`, () => setAsked(true)),
    );
  return near || asked
    ? h(Lines, { ...props, hunks })
    : h("div", { ref: place, style: { height: `${(hunks.split("\n").length - 1) * LINE_HEIGHT}px` } });
}

/** @extends {Component<Props>} */
export class FileDiff extends Component {
  /** A diff may have thousands of files, and a key typed in one must not draw them all. @override @param {Props} next */
  shouldComponentUpdate(next) {
    const now = this.props;
    return (
      next.file !== now.file ||
      next.split !== now.split ||
      !next.onComment !== !now.onComment ||
      JSON.stringify(next.comments) !== JSON.stringify(now.comments)
    );
  }

  /** @override */
  render() {
    const { file, id } = this.props;
    const mode = file.kind === "added" && file.newMode === "100644" ? "" : MODES[file.newMode ?? ""];
    const kind = file.previousPath ? `renamed from ${visible(file.previousPath)}` : file.kind !== "modified" && file.kind;
    return h(
      "details",
      { class: "file", id, open: true, "data-stop": true, tabIndex: -1 },
      h(
        "summary",
        null,
        h("code", null, visible(file.path)),
        h("small", null, [kind, mode].filter(Boolean).join(", ")),
        !file.binary && diffSize(file),
      ),
      h(Content, this.props),
    );
  }
}
