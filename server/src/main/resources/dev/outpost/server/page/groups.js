// Batches with their progress, and speculations with their candidates side by side.
import { Fragment, h } from "preact";
import { Decisions } from "./decisions.js";
import { FileDiff } from "./file-diff.js";
import { useLive, useTitle } from "./hooks.js";
import { Markdown } from "./markdown.js";
import { badge, diffSize, empty, facts, groupLink, pending, problem, runBadge, runLink } from "./parts.js";
import { cost, count, duration, folder, isAtWork, visible } from "./words.js";

/** @type {Record<Verdict, Tone>} */
const TONES = {
  passed: "good",
  failed: "bad",
  no_changes: "attention",
  running: "busy",
  cancelled: "quiet",
  not_started: "none",
  discarded: "quiet",
};

/** @param {Verdict[]} verdicts */
const ended = (verdicts) => verdicts.filter((verdict) => verdict !== "running" && verdict !== "not_started").length;

/** @param {Verdict[]} verdicts */
const progress = (verdicts) =>
  h(
    "span",
    {
      class: "progress",
      role: "progressbar",
      "aria-label": "Progress",
      "aria-valuenow": ended(verdicts),
      "aria-valuemax": verdicts.length,
    },
    Object.entries(TONES).map(([verdict, tone]) =>
      h("span", { class: tone, title: verdict, style: { flexGrow: verdicts.filter((each) => each === verdict).length } }),
    ),
  );

/** @param {Member} member @returns {member is Member & Run} */
const hasRun = (member) => "id" in member;

/** @param {Member} member */
const standing = (member) =>
  hasRun(member) && member.verdict !== "no_changes" ? runBadge(member) : badge(member.verdict.replace("_", " "), TONES[member.verdict]);

export function Groups() {
  /** @type {Live<{ groups: GroupEntry[] }>} */
  const live = useLive("groups", 4000);
  useTitle("Batches");
  if (!live.data) return pending(live);
  if (!live.data.groups.length)
    return empty(
      "No batches or speculations yet",
      "Start one with ",
      h("code", null, "outpost batch"),
      " or ",
      h("code", null, "outpost speculate"),
      ".",
    );
  const rows = live.data.groups.map((group) =>
    h(
      "a",
      { class: "row group", "data-stop": true, href: groupLink(group.name, group.repository) },
      badge(group.kind, isAtWork(group) ? "busy" : "quiet"),
      h(
        "span",
        { class: "what" },
        h("strong", null, visible(group.name)),
        h("small", null, `${folder(group.repository)} · ${ended(group.verdicts)} of ${group.verdicts.length} ended`),
      ),
      progress(group.verdicts),
      h("span", { class: "figure" }, cost(group.usage)),
    ),
  );
  return h(Fragment, null, problem(live.error), h("h1", null, "Batches and speculations"), h("div", { class: "card" }, rows));
}

/** @param {Member} member */
const memberRow = (member) =>
  h(
    "a",
    {
      class: "row group",
      "data-stop": true,
      href: hasRun(member) ? runLink(member) : undefined,
    },
    standing(member),
    h(
      "span",
      { class: "what" },
      h("strong", null, visible(member.label)),
      h("small", null, member.error?.message.split("\n")[0] ?? (hasRun(member) && member.title)),
    ),
    h("span", { class: "figure" }, hasRun(member) && member.diff.files > 0 && diffSize(member.diff)),
    h("span", { class: "figure" }, cost(member.usage)),
  );

/** @param {{ member: Member, won: boolean }} props */
function Candidate({ member, won }) {
  const run = hasRun(member) ? member : undefined;
  /** @type {Live<{ files: FileChange[] }>} */
  const changes = useLive(run && !isAtWork(run) ? `runs/${run.id}/changes` : null, Infinity);
  const figures = [
    member.score !== undefined && `score ${member.score}`,
    run?.agent,
    run && duration(run.durationMillis),
    cost(member.usage),
    run?.check && `check ${run.check.replace("_", " ")}`,
  ];
  return h(
    "section",
    { class: won ? "candidate won" : "candidate", "aria-label": member.label },
    h(
      "h2",
      null,
      run ? h("a", { href: `#/runs/${run.id}` }, visible(member.label)) : visible(member.label),
      won && badge("winner", "good"),
      standing(member),
    ),
    facts(figures),
    member.verdict === "failed" && problem(member.error),
    run && h(Decisions, { run }),
    run?.text && h(Markdown, { text: run.text }),
    problem(changes.error),
    changes.data?.files.map((file) => h(FileDiff, { file })),
  );
}

/** @param {{ parameters: URLSearchParams }} props */
export function Group({ parameters }) {
  /** @type {Live<GroupResult>} */
  const live = useLive(`group?${parameters}`);
  const group = live.data;
  useTitle(group?.name ?? "Batch");
  if (!group) return pending(live);
  const members = group.candidates ?? group.members ?? [];
  const verdicts = members.map((member) => member.verdict);
  const about = [
    folder(group.repository),
    `${ended(verdicts)} of ${count(members.length, group.candidates ? "candidate" : "brief")} ended`,
    cost(group.usage),
  ];
  return h(
    Fragment,
    null,
    h("h1", null, badge(group.kind, isAtWork(group) ? "busy" : "quiet"), visible(group.name)),
    facts(about),
    progress(verdicts),
    problem(live.error ?? group.error),
    group.candidates
      ? h(
          "div",
          { class: "candidates" },
          members.map((member) => h(Candidate, { key: member.label, member, won: member.label === group.winner?.label })),
        )
      : h("div", { class: "card" }, members.map(memberRow)),
  );
}
