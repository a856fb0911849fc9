// One run: how it stands, and its two tabs.
import { Fragment, h } from "preact";
import { Activity } from "./activity.js";
import { Decisions } from "./decisions.js";
import { useLive, useTitle } from "./hooks.js";
import { facts, groupLink, outsideLink, pending, problem, runBadge, tabs } from "./parts.js";
import { Review } from "./review.js";
import { count, folder, moment, visible } from "./words.js";

/** @param {Run} run */
function about(run) {
  const place = run.deliveredTo ? `on ${run.deliveredTo}` : run.pushedTo && `pushed to ${run.pushedTo}`;
  return facts([
    h("code", null, run.id),
    folder(run.repository),
    `${run.agent ?? "an agent"} in ${run.provider}`,
    moment(run.startedAt),
    run.group && h("a", { href: groupLink(run.group, run.repository) }, run.group),
    place,
    run.pullRequest && outsideLink(run.pullRequest, "Pull request"),
    run.continuedBy && h("a", { href: `#/runs/${run.continuedBy}` }, `Continued by ${run.continuedBy}`),
  ]);
}

/** @param {{ id: string, tab: string, parameters: URLSearchParams }} props */
export function RunPage({ id, tab, parameters }) {
  /** @type {Live<RunReport>} */
  const live = useLive(`runs/${id}`);
  const report = live.data;
  const title = visible(report?.steps[0]?.brief.trim().split("\n", 1)[0]?.slice(0, 200) || `Run ${id}`);
  useTitle(title);
  if (!report) return pending(live);
  const { run } = report;
  const settled = run.continuedBy || run.status === "discarded" || (!run.awaitsPush && (run.deliveredTo || run.pushedTo));
  return h(
    Fragment,
    null,
    h("div", { class: "title" }, h("div", null, h("h1", null, runBadge(run), title), about(run)), h(Decisions, { run })),
    problem(live.error),
    !settled && run.error?.code !== "cancelled" && problem(run.error),
    run.waitingFor && run.waitingUntil && h("p", { class: "note" }, `${run.waitingFor} It tries again at ${moment(run.waitingUntil)}.`),
    tabs("Parts of the run", [
      [`#/runs/${run.id}`, "Activity", tab !== "review"],
      [`#/runs/${run.id}/review`, run.diff.files ? `Review · ${count(run.diff.files, "file")}` : "Review", tab === "review"],
    ]),
    tab === "review" ? h(Review, { key: run.id, report, parameters }) : h(Activity, { key: run.id, report }),
  );
}
