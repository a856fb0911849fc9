// What a person can do with a run as a whole.
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { post } from "./api.js";
import { useAction } from "./hooks.js";
import { button, checkBox, problem } from "./parts.js";
import { isAtWork } from "./words.js";

/** Continues a run, and shows the new one. @param {string} id @param {string} [brief] */
export async function resume(id, brief) {
  /** @type {Run} */
  const next = await post(`runs/${id}/resume`, brief ? { brief, review: true } : {});
  location.hash = `#/runs/${next.id}`;
}

/** @param {{ run: Run }} props */
export function Decisions({ run }) {
  const { busy, error, act } = useAction();
  const [squash, setSquash] = useState(false);
  /** @param {string} label @param {string} doing @param {() => Promise<unknown>} work @param {string} [style] */
  const action = (label, doing, work, style = "") =>
    button(busy === doing ? doing : label, () => act(doing, work), { class: style, disabled: !!busy });
  /** @param {string} name @param {object} [body] */
  const call = (name, body) => () => post(`runs/${run.id}/${name}`, body);

  const open = !isAtWork(run) && !run.needsRecovery && !run.continuedBy;
  const unlanded = run.awaitsLanding || run.status === "held" || (run.status === "discarded" && run.recovery);
  const stopped = ["failed", "cancelled", "abandoned"].includes(run.status) && !run.deliveredTo;
  const withFiles = run.keptUncommitted && run.status !== "held";
  // Work that failed its check would only fail it again.
  const deliverable = open && run.error?.code !== "check_failed";
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "actions" },
      isAtWork(run) && action("Cancel", "Saving the work…", call("cancel")),
      run.needsRecovery && action("Recover the work", "Recovering…", call("recover"), "primary"),
      open && stopped && action("Carry on", "Starting…", () => resume(run.id), "primary"),
      deliverable &&
        (unlanded || withFiles) &&
        action(
          withFiles ? "Commit and land" : "Land",
          "Landing…",
          call("land", withFiles ? { squash, autoCommit: true } : { squash }),
          run.status === "held" ? "primary" : "",
        ),
      deliverable && unlanded && run.commits.length > 1 && checkBox("as one commit", squash, setSquash),
      deliverable &&
        unlanded &&
        (!run.pullRequest || !run.pushedTo) &&
        action(run.pullRequest ? "Update the pull request" : "Open a pull request", "Pushing…", call("push", { pullRequest: true })),
      open && (unlanded || stopped) && run.status !== "discarded" && action("Discard", "Discarding…", call("discard"), "danger"),
    ),
    error?.message !== run.error?.message && problem(error),
  );
}
