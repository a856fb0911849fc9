// What the runs have spent, as a chart by day and a table by repository and agent.
import { Fragment, h } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { query } from "./api.js";
import { useLive, useTitle } from "./hooks.js";
import { empty, pending, problem, tabs } from "./parts.js";
import { count, dollars, folder, tokens } from "./words.js";

const COLOURS = ["#3d9483", "#d9962e", "#6a84d6", "#c9668f", "#8f9a3c", "#9a78c9"];
const GREY = "#8a8f8d";

/** @param {Date} date */
const dayOf = (date) => new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** @param {SpendingRow[]} rows @param {(row: SpendingRow) => number} amount */
const sum = (rows, amount) => rows.reduce((total, row) => total + amount(row), 0);

/** @param {SpendingRow} row */
const costOf = (row) => row.usage.costUsd ?? 0;

/** @param {SpendingRow} row */
const tokensOf = (row) => tokens(row.usage);

/** @param {{ rows: SpendingRow[], days: string[], inTokens: boolean }} props */
function Bars({ rows, days, inTokens }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    const labels = [...new Set([...days, ...rows.map((row) => row.day)])].sort();
    const datasets = [...Map.groupBy(rows, (row) => row.agent)].map(([label, own], at) => ({
      label,
      data: labels.map((day) =>
        sum(
          own.filter((row) => row.day === day),
          inTokens ? tokensOf : costOf,
        ),
      ),
      backgroundColor: COLOURS[at % COLOURS.length] ?? GREY,
    }));
    const chart = import("chart").then(
      () =>
        canvas.current &&
        new Chart(canvas.current, {
          type: "bar",
          data: {
            labels: labels.map((day) => new Date(`${day}T12:00`).toLocaleDateString(undefined, { month: "short", day: "numeric" })),
            datasets,
          },
          options: {
            animation: false,
            maintainAspectRatio: false,
            color: GREY,
            scales: {
              x: { stacked: true, grid: { display: false }, ticks: { color: GREY, maxRotation: 0, autoSkipPadding: 24 } },
              y: {
                stacked: true,
                grid: { color: `${GREY}33` },
                ticks: {
                  color: GREY,
                  format: inTokens
                    ? { notation: "compact" }
                    : { style: "currency", currency: "USD", minimumFractionDigits: 2, maximumFractionDigits: 2 },
                },
              },
            },
          },
        }),
    );
    return () => void chart.then((drawn) => drawn?.destroy());
  }, [rows, days, inTokens]);
  return h("div", { class: "card chart" }, h("canvas", { ref: canvas, role: "img", "aria-label": "Spending by day" }));
}

/** @param {{ parameters: URLSearchParams }} props */
export function Spending({ parameters }) {
  const length = [7, 90].find((each) => each === Number(parameters.get("days"))) ?? 30;
  const unit = parameters.get("unit") === "tokens" ? "tokens" : null;
  const today = new Date();
  const midnight = (/** @type {number} */ ago) => new Date(today.getFullYear(), today.getMonth(), today.getDate() - ago);
  const days = useMemo(() => Array.from({ length }, (_, ago) => dayOf(midnight(ago))), [length, dayOf(today)]);
  /** @type {Live<{ rows: SpendingRow[] }>} */
  const live = useLive(`usage${query({ since: midnight(length - 1).toISOString() })}`, 10_000);
  useTitle("Spending");
  const rows = live.data?.rows;
  if (!rows) return pending(live);
  const unpriced = sum(rows, (row) => row.unpricedTokens);
  const lines = [...Map.groupBy(rows, (row) => `${row.agent} ${row.repository}`).values()].map((own) => [
    folder(own[0]?.repository ?? ""),
    own[0]?.agent,
    sum(own, (row) => row.runs).toLocaleString("en"),
    sum(own, tokensOf).toLocaleString("en"),
    own.some((row) => row.usage.costUsd !== undefined) ? dollars(sum(own, costOf)) : "",
  ]);
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "toolbar" },
      h("h1", null, `${dollars(sum(rows, costOf))} in ${length} days`),
      tabs(
        "Unit",
        [
          [`#/spending${query({ days: length })}`, "Cost", !unit],
          [`#/spending${query({ days: length, unit: "tokens" })}`, "Tokens", !!unit],
        ],
        "switch",
      ),
      tabs(
        "Period",
        [7, 30, 90].map((each) => [`#/spending${query({ days: each, unit })}`, `${each} days`, each === length]),
        "switch",
      ),
    ),
    problem(live.error),
    rows.length === 0
      ? empty("No runs in this time", "The cost of each run appears here, by day and agent.")
      : [
          h(Bars, { rows, days, inTokens: !!unit }),
          h(
            "p",
            { class: "note" },
            "Costs are estimates at list prices.",
            unpriced > 0 && ` They leave out ${count(unpriced, "token")} that have no price.`,
          ),
          h(
            "table",
            { class: "card sums" },
            h(
              "thead",
              null,
              h(
                "tr",
                null,
                ["Repository", "Agent", "Runs", "Tokens", "Cost"].map((name) => h("th", null, name)),
              ),
            ),
            h(
              "tbody",
              null,
              lines.map((cells) =>
                h(
                  "tr",
                  null,
                  cells.map((cell) => h("td", null, cell)),
                ),
              ),
            ),
          ),
        ],
  );
}
