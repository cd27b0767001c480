import { el } from "../lib/dom.js";
import { duration, percent, words } from "../lib/format.js";
import { badge, card, disclosure, facts, meters } from "../lib/widgets.js";
import { passageBadges, passageName, passageText } from "./passage.js";

/** @import { Passage, Result, Screening } from "../lib/types.d.ts" */

/** How an answer came about: its passages, its stages and the judges' replies. @param {Result} result */
export function trace(result) {
  return el(
    "aside",
    { class: "stack", "aria-label": "How the answer came about" },
    passages(result),
    stages(result),
    replies(result),
  );
}

/** @param {Result} result */
function passages({ sources, dropped }) {
  const reasons = [...new Set(dropped.map(({ reason }) => reason))];
  const left = reasons.map((reason) =>
    droppedFor(
      reason,
      dropped.filter((passage) => passage.reason === reason),
    ),
  );
  return card(
    "Passages",
    el("span", "muted small", `${sources.length} given, ${dropped.length} dropped`),
    sources.length + dropped.length === 0
      ? el("p", "muted", "The model was given no passages.")
      : el("ul", "divided", ...sources.map(given), ...left),
  );
}

/** Most searches drop many irrelevant passages, so those start folded. @param {string} reason @param {Passage[]} passages */
function droppedFor(reason, passages) {
  const names = el("ul", "muted small", ...passages.map((passage) => el("li", "", passageName(passage))));
  const group = disclosure(`Dropped: ${words(reason).toLowerCase()} (${passages.length})`, names);
  group.open = reason !== "irrelevant";
  return el("li", "", group);
}

/** @param {Passage} passage */
function given(passage) {
  const { role, relevance, text = "" } = passage;
  const about = el(
    "div",
    "row",
    ...passageBadges(passage),
    relevance !== undefined && badge("neutral", `Relevance ${percent(relevance)}`),
  );
  const conflict = role === "conflicting" && badge("warn", "Set apart: conflicting");
  const summary = el("summary", "", `${passageName(passage)} `, conflict);
  return el("li", "", el("details", "source", summary, el("div", "stack tight", about, passageText(text))));
}

/** @param {Result} result */
function stages({ stages = [], scope, moderation, judge }) {
  const longest = Math.max(1, ...stages.map(({ ms }) => ms));
  /** @type {[string, string | undefined][]} */
  const decisions = [
    ["Scope", scope && words(scope)],
    ["Input moderation", screened(moderation?.input)],
    ["Output moderation", screened(moderation?.output)],
    ["Not moderated", moderation?.not_covered?.map(words).join(", ")],
    ["Judge", judge],
  ];
  return card(
    "Stages",
    null,
    meters(
      stages.map(({ name, ms }) => ({
        label: words(name),
        share: ms / longest,
        value: duration(ms),
        tone: name === "chat" ? "neutral" : "info",
      })),
    ),
    facts(decisions.filter(([, decision]) => decision)),
  );
}

/** @param {Screening | null | undefined} screening */
function screened(screening) {
  if (!screening) return undefined;
  if (screening.unchecked) return `Unchecked: ${words(screening.unchecked).toLowerCase()}`;
  const harms = Object.entries(screening.categories ?? {}).filter(([, { action }]) => action);
  return (
    harms.map(([name, { action, score }]) => `${words(name)} ${percent(score)}: ${action}`).join(", ") ||
    "Nothing flagged"
  );
}

/** @param {Result} result */
function replies({ judge_replies = [] }) {
  const each = judge_replies.map(({ judge, raw_output, cached }, i) =>
    disclosure(`${i + 1}. ${judge}${cached ? " (cached)" : ""}`, el("pre", { tabindex: 0 }, raw_output)),
  );
  return each.length > 0 && card("Outside judges' raw output", null, el("div", "divided", ...each));
}
