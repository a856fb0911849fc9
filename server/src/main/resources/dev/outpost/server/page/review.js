// A run's diff, and the comments that go back to the agent.
import { Fragment, h } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { query } from "./api.js";
import { resume } from "./decisions.js";
import { FileDiff, sameLine } from "./file-diff.js";
import { useAction, useLive, useStored } from "./hooks.js";
import { button, checkBox, diffSize, empty, form, pending, problem, searchBox, tabs, textBox } from "./parts.js";
import { count, isAtWork, visible } from "./words.js";

/** @param {string} overall @param {LineComment[]} comments */
function brief(overall, comments) {
  const each = comments.map(
    ({ path, removed, line, quote, text }) =>
      `${visible(path)}, ${removed ? "removed line" : "line"} ${line}:\n\n    ${quote.trim().slice(0, 300)}\n\n${text.trim()}`,
  );
  return ["Please address this review of your work, and commit the changes.", overall.trim(), ...each].filter(Boolean).join("\n\n");
}

/** @param {{ run: Run, comments: LineComment[], onSent: () => void }} props */
function SendBack({ run, comments, onSent }) {
  const [overall, setOverall] = useStored(`review:${run.id}`, "");
  const { busy, error, act } = useAction();
  const ready = overall.trim() || comments.length > 0;
  async function send() {
    await resume(run.id, brief(overall, comments));
    setOverall("");
    onSent();
  }
  return form(
    "message",
    () => ready && act("Sending…", send),
    textBox("Overall comment", overall, setOverall, { rows: 1, placeholder: "Click a line's number to comment on it, or write here" }),
    h(
      "button",
      { class: ready ? "primary" : "", disabled: !!busy || !ready },
      busy ?? (comments.length ? `Send back with ${count(comments.length, "comment")}` : "Send back"),
    ),
    problem(error),
  );
}

/** @param {{ report: RunReport, parameters: URLSearchParams }} props */
export function Review({ report: { run }, parameters }) {
  const scope = parameters.get("scope") === "step" ? "step" : null;
  const chosen = parameters.get("file");
  /** @type {Live<{ files: FileChange[] }>} */
  const live = useLive(`runs/${run.id}/changes${query({ scope })}`, isAtWork(run) ? 15_000 : Infinity);
  const [split, setSplit] = useStored("split", false);
  const [filter, setFilter] = useState("");
  const [comments, setComments] = useStored(`comments:${run.id}`, /** @type {LineComment[]} */ ([]));
  const latest = useRef(comments);
  latest.current = comments;
  /** @param {LineComment} comment */
  const onComment = (comment) =>
    setComments([...latest.current.filter((old) => !sameLine(old, comment)), ...(comment.text ? [comment] : [])]);

  const files = useMemo(
    () => live.data?.files.filter((file) => file.path.toLowerCase().includes(filter.toLowerCase())) ?? [],
    [live.data, filter],
  );
  const list = useMemo(
    () =>
      h(
        "nav",
        { class: "files", "aria-label": "Files" },
        files.map(({ path, kind }) =>
          h(
            "a",
            { class: kind, title: visible(path), href: `#/runs/${run.id}/review${query({ scope, file: path })}` },
            h("bdi", null, visible(path)),
          ),
        ),
      ),
    [files, scope, run.id],
  );
  useEffect(() => document.getElementById(`file:${chosen}`)?.scrollIntoView(), [chosen, !live.data]);
  if (!live.data || live.stale) return pending(live);

  const canComment = !isAtWork(run) && !run.continuedBy && !run.needsRecovery;
  /** @param {"insertions" | "deletions"} kind */
  const sum = (kind) => files.reduce((total, file) => total + file[kind], 0);
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "toolbar" },
      searchBox("Filter files", filter, setFilter),
      h(
        "span",
        { class: "total" },
        count(files.length, "file"),
        " ",
        diffSize({ insertions: sum("insertions"), deletions: sum("deletions") }),
      ),
      run.resumes &&
        tabs(
          "Scope",
          [
            [`#/runs/${run.id}/review`, "All changes", !scope],
            [`#/runs/${run.id}/review?scope=step`, "Since the last round", !!scope],
          ],
          "switch",
        ),
      checkBox("Side by side", split, setSplit),
    ),
    problem(live.error),
    isAtWork(run) && h("p", { class: "note" }, "The agent is still at work. These are its files as they stand."),
    files.length === 0
      ? filter
        ? empty(
            "No file fits",
            button("Show all files", () => setFilter("")),
          )
        : empty("No changes", isAtWork(run) ? "The agent has changed no file yet." : "The agent changed no file. Its reply may say why.")
      : h(
          "div",
          { class: "review" },
          list,
          h(
            "div",
            null,
            files.map((file) =>
              h(FileDiff, {
                key: `${file.kind} ${file.path}`,
                id: `file:${file.path}`,
                file,
                split,
                ...(canComment && { onComment, comments: comments.filter((comment) => comment.path === file.path) }),
              }),
            ),
          ),
        ),
    canComment && h(SendBack, { run, comments, onSent: () => setComments([]) }),
  );
}
