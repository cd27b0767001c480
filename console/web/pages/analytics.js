import { get, query } from "../lib/api.js";
import { chart } from "../lib/chart.js";
import { el } from "../lib/dom.js";
import { agentFilter, filtered } from "../lib/filtered.js";
import { count, duration, percent, plural, sum, words } from "../lib/format.js";
import { card, empty, field, pageHead, select, tile } from "../lib/widgets.js";

/** @import { Agents, Analytics, Series } from "../lib/types.d.ts" */
/** @import { Tone } from "../lib/widgets.js" */

/** @type {Record<string, { label: string, hours: number, step: string }>} */
const periods = {
  hour: { label: "Last hour", hours: 1, step: "2m" },
  day: { label: "Last 24 hours", hours: 24, step: "1h" },
  week: { label: "Last 7 days", hours: 7 * 24, step: "6h" },
  month: { label: "Last 30 days", hours: 30 * 24, step: "24h" },
};

/** @type {{ metric: string, title: string, tones?: Record<string, Tone> }[]} */
const charts = [
  {
    metric: "claims",
    title: "Claims by verdict",
    tones: { supported: "good", not_supported: "warn", uncited: "violet", unchecked: "neutral" },
  },
  {
    metric: "passages",
    title: "Passages kept, set apart and dropped",
    tones: { kept: "good", conflicting: "warn", injection: "bad", irrelevant: "neutral" },
  },
  { metric: "findings", title: "Findings" },
  { metric: "review", title: "Verdicts under the threshold, for review" },
  { metric: "answers", title: "Answers", tones: { answered: "good", edited: "info", refused: "warn", blocked: "bad" } },
  { metric: "added_latency", title: "Answers by added latency" },
  {
    metric: "scope",
    title: "Scope",
    tones: { in_scope: "good", small_talk: "info", out_of_scope: "warn", unchecked: "neutral" },
  },
  { metric: "moderation", title: "Moderation by category" },
  { metric: "unchecked", title: "Unchecked by reason" },
  { metric: "refusals", title: "Refusals by reason" },
  { metric: "requests", title: "Requests", tones: { failed: "bad", limited: "warn" } },
];

/** @type {Tone[]} */
const palette = ["info", "teal", "violet", "warn", "neutral", "bad", "good"];

/** These labels total the others of their metric, so they are not stacked with them. */
const totals = ["judged", "sum_ms"];

export async function analytics() {
  const agent = agentFilter(/** @type {Agents} */ (await get("agents")).agents);
  const period = select(
    "period",
    Object.entries(periods).map(([value, { label }]) => [value, label]),
  );
  period.value = "day";
  const report = await filtered([agent, period], async () => {
    const { hours, step } = periods[period.value];
    const from = new Date(Date.now() - hours * 3_600_000).toISOString();
    return overview(await get(`analytics?${query({ agent: agent.value, from, step })}`));
  });
  return [
    pageHead(
      "Analytics",
      "Counts and scores only. No question or answer is kept here.",
      field("Agent", agent),
      field("Period", period),
    ),
    report,
  ];
}

/** @param {Analytics} data */
function overview({ times, series }) {
  if (series.length === 0) {
    return [
      el(
        "div",
        "card",
        empty(
          "No requests in this period",
          "Counts appear as apps send requests through Plumbline. The playground is not counted.",
        ),
      ),
    ];
  }
  const cards = charts.map(({ metric, title, tones = {} }) => {
    const spare = palette.filter((tone) => !Object.values(tones).includes(tone));
    const order = Object.keys(tones);
    const rank = (/** @type {Series} */ { label }) => (label in tones ? order.indexOf(label) : order.length);
    let next = 0;
    const layers = parts(series, metric)
      .sort((a, b) => rank(a) - rank(b) || a.label.localeCompare(b.label, "en", { numeric: true }))
      .map((part) => ({ ...part, label: labelOf(part), tone: tones[part.label] ?? spare[next++ % spare.length] }));
    const judged = total(series, metric, "judged");
    const aside = judged > 0 && el("span", "muted small", `${count(judged)} judged`);
    return { title, drawn: layers.length > 0 && card(title, aside, chart(title, times, layers)) };
  });
  const quiet = cards
    .filter(({ drawn }) => !drawn)
    .map(({ title }) => card(title, el("span", "muted small", "None in this period")));
  return [
    headlines(series),
    el("div", "columns charts", ...cards.map(({ drawn }) => drawn)),
    el("div", "columns charts", ...quiet),
  ];
}

/** @param {Series[]} series @param {string} metric */
const parts = (series, metric) => series.filter((one) => one.metric === metric && !totals.includes(one.label));

/** A label's total, or with none given the metric's. @param {Series[]} series @param {string} metric @param {string} [label] */
function total(series, metric, label) {
  const chosen = label ? series.filter((one) => one.metric === metric && one.label === label) : parts(series, metric);
  return sum(chosen.map((one) => one.total));
}

/** @param {Series} series */
function labelOf({ metric, label }) {
  if (metric === "added_latency") return label === "inf" ? "Longer" : `Up to ${duration(Number(label))}`;
  if (metric !== "passages" || label === "kept") return words(label);
  return label === "conflicting" ? "Set apart" : `Dropped: ${words(label).toLowerCase()}`;
}

/** @param {Series[]} series */
function headlines(series) {
  const claims = total(series, "claims");
  const timed = total(series, "added_latency");
  return el(
    "div",
    "tiles",
    tile(
      "Requests",
      count(total(series, "requests")),
      `${count(total(series, "requests", "failed"))} failed, ${count(total(series, "requests", "limited"))} limited`,
    ),
    tile(
      "Supported",
      claims ? percent(total(series, "claims", "supported") / claims) : "–",
      `of ${plural(claims, "claim")}`,
    ),
    tile("For review", count(total(series, "review")), "failed, but under the threshold"),
    tile(
      "Added latency",
      timed ? duration(total(series, "added_latency", "sum_ms") / timed) : "–",
      `mean of ${plural(timed, "answer")}`,
    ),
  );
}
