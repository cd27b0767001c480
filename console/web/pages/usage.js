import { get, query, request } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { agentFilter, filtered } from "../lib/filtered.js";
import { count, plural, words } from "../lib/format.js";
import { attempt, badge, button, card, empty, field, notice, pageHead, select, table, tile } from "../lib/widgets.js";

/** @import { Agents, Amount, Usage } from "../lib/types.d.ts" */

const money = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 4 });
const monthName = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });

export async function usage() {
  const agent = agentFilter(/** @type {Agents} */ (await get("agents")).agents);
  const month = select(
    "month",
    Array.from({ length: 12 }, (_, ago) => [String(ago), monthName.format(monthStart(ago))]),
  );
  const day = (/** @type {number} */ ago) => monthStart(ago).toISOString().slice(0, 10);
  const chosen = () => query({ agent: agent.value, from: day(Number(month.value)), to: day(Number(month.value) - 1) });
  const errors = el("div", "stack");
  const download = () => save(`usage.csv?${chosen()}`, `plumbline-usage-${day(Number(month.value)).slice(0, 7)}.csv`);
  const exporter = button({ id: "export" }, () => attempt(exporter, errors, download), "Export CSV");
  return [
    pageHead(
      "Usage",
      "The ledger by agent, check and model.",
      field("Agent", agent),
      field("Month (UTC)", month),
      exporter,
    ),
    errors,
    await filtered([agent, month], async () => ledger(await get(`usage?${chosen()}`))),
  ];
}

/** @param {number} ago Months before this one. */
function monthStart(ago) {
  const now = new Date();
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - ago));
}

/** Fetches a file and saves it, since a plain link could not carry the key. @param {string} path @param {string} name */
async function save(path, name) {
  const href = URL.createObjectURL(await (await request("GET", path)).blob());
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {Usage} usage */
function ledger({ rows, total }) {
  if (rows.length === 0)
    return [
      el(
        "div",
        "card",
        empty("No use in this month", "Each call to a chat model or a judge is entered here, the playground's too."),
      ),
    ];
  const lines = rows.map((row) => [
    row.agent || el("span", "muted", "Passed through"),
    words(row.check),
    row.model,
    count(row.requests),
    tokens(row, row.input_tokens),
    tokens(row, row.output_tokens),
    row.unpriced > 0 ? badge("warn", cost(row)) : cost(row),
  ]);
  const unreported =
    total.unknown > 0 ? `not reported for ${plural(total.unknown, "request")}` : "reported for every request";
  return [
    el(
      "div",
      "tiles",
      tile("Cost", cost(total), "in the currency of your prices"),
      tile("Requests", count(total.requests), "to chat models and judges"),
      tile("Input tokens", tokens(total, total.input_tokens), unreported),
      tile("Output tokens", tokens(total, total.output_tokens), unreported),
    ),
    total.unpriced > 0 &&
      notice(
        "warn",
        `The cost of ${plural(total.unpriced, "request")} is not known in full: the model has no entry under `,
        el("code", "", "prices"),
        ", or did not report its tokens.",
      ),
    card(
      "Ledger",
      null,
      table("Ledger", ["Agent", "Check", "Model", "Requests", "Input tokens", "Output tokens", "Cost"], lines, 3),
    ),
  ];
}

/** @param {Amount} amount @param {number} n */
function tokens({ unknown }, n) {
  if (unknown === 0) return count(n);
  return n === 0 ? "Unknown" : `≥ ${count(n)}`;
}

/** Neither unpriced nor very cheap use reads as free. @param {Amount} amount */
function cost({ cost, unpriced }) {
  if (cost === null || (unpriced > 0 && cost === 0)) return "Unpriced";
  const figure = cost > 0 && cost < 0.0001 ? cost.toFixed(9).replace(/0+$/, "") : money.format(cost);
  return unpriced > 0 ? `≥ ${figure}` : figure;
}
