// All runs, with those that need a person first.
import { Fragment, h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { query } from "./api.js";
import { useLive, useTitle } from "./hooks.js";
import { diffSize, empty, pending, problem, runBadge, runLink, searchBox, select } from "./parts.js";
import { cost, count, duration, folder, moment, visible } from "./words.js";

const AT_WORK = "running,queued,waiting";
const ENDED = "held,succeeded,failed,cancelled,discarded,abandoned";

/** @param {RunEntry} entry */
function row({ run, title, runs, usage, durationMillis, needsAttention }) {
  const facts = [folder(run.repository), run.group ?? run.name, run.agent, runs > 1 && count(runs, "round")];
  const remark = needsAttention ? run.error?.message : run.waitingFor;
  return h(
    "a",
    { key: run.id, class: "row", "data-stop": true, href: runLink(run) },
    runBadge(run),
    h(
      "span",
      { class: "what" },
      h("strong", null, visible(title || run.label || `Run ${run.id}`)),
      h("small", null, [...facts, remark?.split(/:?\n/)[0]].filter(Boolean).join(" · ")),
    ),
    h("span", { class: "figure" }, run.diff.files > 0 && diffSize(run.diff)),
    h("span", { class: "figure" }, cost(usage)),
    h("span", { class: "figure wide" }, duration(durationMillis)),
    h("time", { class: "figure wide", dateTime: run.startedAt, title: new Date(run.startedAt).toLocaleString() }, moment(run.startedAt)),
  );
}

/** @param {string} heading @param {RunPage | undefined} page @param {(before: string) => string} older */
function section(heading, page, older) {
  if (!page?.runs.length) return null;
  const spent = page.runs.reduce((sum, entry) => sum + (entry.usage.costUsd ?? 0), 0);
  const total = spent ? ` · ${cost({ input: 0, cached: 0, output: 0, costUsd: spent })}` : "";
  return h(
    "section",
    { "aria-label": heading },
    h("h2", { class: "heading" }, heading, h("small", null, `${page.runs.length}${page.next ? "+" : ""}${total}`)),
    h("div", { class: "card" }, page.runs.map(row), page.next && h("a", { class: "more", href: older(page.next) }, "Older runs")),
  );
}

/** @param {{ parameters: URLSearchParams }} props */
export function Runs({ parameters }) {
  const [search, repo, show, before] = ["search", "repo", "show", "before"].map((name) => parameters.get(name) ?? "");
  const [typed, setTyped] = useState(search ?? "");
  /** @param {Record<string, string>} changes */
  const link = (changes) => `#/${query({ search, repo, show, ...changes })}`;
  useEffect(() => setTyped((now) => (document.activeElement?.matches("[type=search]") ? now : (search ?? ""))), [search]);
  useEffect(() => {
    const timer = setTimeout(() => typed !== search && location.replace(link({ search: typed })), 200);
    return () => clearTimeout(timer);
  }, [typed]);

  /** @param {Record<string, string>} filter */
  const path = (filter) => `runs${query({ search, repo, before, ...filter })}`;
  /** @type {Live<RunPage>} */
  const waiting = useLive(!show || show === "attention" ? path({ attention: "true" }) : null);
  /** @type {Live<RunPage>} */
  const working = useLive(!show || show === AT_WORK ? path({ status: AT_WORK }) : null);
  /** @type {Record<string, string>} */
  const others = show === "settled" || !show ? { attention: "false", status: ENDED } : { status: show };
  /** @type {Live<RunPage>} */
  const rest = useLive(show === "attention" || show === AT_WORK ? null : path(others));
  /** @type {Live<{ repositories: Repository[] }>} */
  const repositories = useLive("repositories", Infinity);
  const paths = repositories.data?.repositories.map((repository) => repository.path) ?? [];
  const asked = [waiting, working, rest].filter((live) => "stale" in live);
  useTitle(waiting.data?.runs.length ? `(${waiting.data.runs.length}) Runs` : "Runs");

  /** @param {string} kind */
  const older = (kind) => (/** @type {string} */ next) => link({ show: kind, before: next });
  /** @type {[string, string][]} */
  const kinds = [
    ["", "All runs"],
    ["attention", "Need you"],
    [AT_WORK, "At work"],
    ["settled", "Finished"],
    ["held", "To review"],
    ["succeeded", "Succeeded"],
    ["failed,abandoned", "Failed"],
    ["cancelled", "Cancelled"],
    ["discarded", "Discarded"],
  ];
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "toolbar" },
      searchBox("Search runs", typed, setTyped),
      select("Status", show ?? "", kinds, (value) => location.assign(link({ show: value }))),
      paths.length > 1 &&
        select(
          "Repository",
          repo ?? "",
          [["", "All repositories"], ...paths.map((each) => /** @type {[string, string]} */ ([each, folder(each)]))],
          (value) => location.assign(link({ repo: value })),
        ),
    ),
    asked.some((live) => live.data) ? problem(asked.find((live) => live.error)?.error) : pending(asked[0] ?? {}),
    section("Need you", waiting.data, older("attention")),
    section("At work", working.data, older(AT_WORK)),
    section(kinds.find(([kind]) => kind === (show || "settled"))?.[1] ?? "Runs", rest.data, older(show || "settled")),
    asked.every((live) => live.data?.runs.length === 0) &&
      (search || show || repo
        ? empty("No run fits", h("a", { href: "#/", onClick: () => setTyped("") }, "Show all runs"))
        : empty(
            "No runs yet",
            h("a", { href: "#/new" }, "Start one here"),
            ", or with ",
            h("code", null, 'outpost run --detach --review "…"'),
          )),
  );
}
