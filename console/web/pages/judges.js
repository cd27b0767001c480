import { get, send } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { duration, words } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { attempt, badge, button, facts, notice } from "../lib/widgets.js";

/** @import { Judge } from "../lib/types.d.ts" */

const healths = /** @type {const} */ ({
  ok: { label: "Healthy", tone: "good", symbol: "tick" },
  failing: { label: "Failing", tone: "bad", symbol: "cross" },
  unknown: { label: "Not asked yet", tone: "neutral", symbol: "question" },
});

export async function judges() {
  const { judges } = /** @type {{ judges: Judge[] }} */ (await get("judges"));
  return el("div", "columns", ...judges.map(judgeCard));
}

/** @param {Judge} judge */
function judgeCard(judge) {
  const status = el("div", { class: "stack tight", "aria-live": "polite" }, ...state(judge));
  const errors = el("div", "stack");
  const test = async () => fill(status, ...state(await send("POST", `judges/${encodeURIComponent(judge.name)}/test`)));
  const tester = button(
    { id: `test-${judge.name}`, "aria-label": `Test ${judge.name}` },
    () => attempt(tester, errors, test),
    "Test",
  );
  const head = el("div", "row spread", el("div", "", el("p", "eyebrow", "Judge"), el("h2", "", judge.name)), tester);
  return el("section", { class: "card stack judge", id: `judge-${judge.name}` }, head, status, errors);
}

/** @param {Judge} judge */
function state({ kind, model, ceiling, checks, health, latency_ms, failure }) {
  const { label, tone, symbol } = healths[health];
  return [
    facts([
      ["Health", badge(tone, icon(symbol), label)],
      ["Latency", latency_ms === null ? "–" : duration(latency_ms)],
      ["Kind", words(kind)],
      ["Model", model || "–"],
      ["Ceiling", ceiling ? words(ceiling) : "None: text stays in this process"],
      ["Serves", checks.map(words).join(", ") || "No check"],
    ]),
    failure && notice("bad", words(failure)),
  ];
}
