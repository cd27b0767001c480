import { el } from "../lib/dom.js";
import { percent, words } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge, disclosure, notice } from "../lib/widgets.js";
import { passageBadges, passageName, passageText } from "./passage.js";
import { statusOf } from "./status.js";

/** @import { Citation, Claim, Finding, Passage } from "../lib/types.d.ts" */

/** What a chip opens. @param {Claim} claim @param {Citation | undefined} citation @param {Passage[]} sources */
export function claimDetail(claim, citation, sources) {
  const { label, tone, symbol } = statusOf(claim, citation);
  const support = citation ? citation.support : claim.support;
  return el(
    "section",
    { class: `detail stack ${tone}`, "aria-label": "The claim and its evidence" },
    el(
      "div",
      "row spread",
      el("div", "row", badge(tone, icon(symbol), label), claim.repaired && badge("info", "Citation repaired")),
      support !== null && el("span", "muted small", "Probability of support ", el("strong", "", percent(support))),
    ),
    el("div", "", el("h3", "eyebrow", "Claim"), el("p", "", claim.text)),
    claim.reason && notice("neutral", `The check gave no verdict: ${words(claim.reason).toLowerCase()}.`),
    claim.verdict === "uncited" && el("p", "muted", "This sentence states a fact and cites no source."),
    claim.verdict === "supported" &&
      tone !== "good" &&
      el("p", "muted", "Another source that it cites supports this claim."),
    ...claim.findings.map(finding),
    citation && cited("Cited passage", citation, sources),
    claim.suggestion && !claim.repaired && cited("A passage that would support it", claim.suggestion, sources),
  );
}

/** @param {Finding} found */
export function finding({ kind, claim, source }) {
  const side = (/** @type {string} */ name, /** @type {string | undefined} */ text) =>
    text && el("p", "", el("span", "muted", `${name}: `), text);
  return notice("warn", el("strong", "", words(kind)), side("Answer", claim), side("Source", source));
}

/** @param {string} heading @param {Citation} citation @param {Passage[]} sources */
function cited(heading, citation, sources) {
  const passage = sources.find(({ n }) => n === citation.n);
  if (!passage) return el("p", "muted", `There is no source ${citation.n}.`);
  return el(
    "div",
    "stack tight",
    el("h3", "eyebrow", heading),
    el("div", "row", el("strong", "", passageName(passage)), ...passageBadges(passage)),
    passageText(passage.text ?? "", citation.evidence),
    citation.raw_output && disclosure("The judge's raw output", el("pre", { tabindex: 0 }, citation.raw_output)),
  );
}
