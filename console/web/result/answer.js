import { el, fill } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge, button, card, notice } from "../lib/widgets.js";
import { claimDetail, finding } from "./claim.js";
import { placeCitations } from "./markers.js";
import { statuses, statusOf } from "./status.js";

/** @import { Answer, Citation, Claim, Result } from "../lib/types.d.ts" */
/** @typedef {(claim: Claim, citation?: Citation) => HTMLElement} Chip */

/** An answer whose markers are chips. @param {string} title @param {Answer} answer */
export function answerCard(title, { text, result }) {
  const panel = el("div", { class: "stack", "aria-live": "polite" });
  const chip = chipsOpening(panel, result);
  const withheld = result.claims.filter(({ start }) => start === null);
  return card(
    title,
    outcome(result),
    result.skipped && notice("info", `The claims were not checked: ${words(result.skipped).toLowerCase()}.`),
    markedUp(text, result.claims, chip),
    ...result.findings.map(finding),
    withheld.length > 0 &&
      part("Removed from the answer", ...withheld.map((claim) => el("p", "", sentence(claim.text, claim, chip)))),
    result.text !== undefined && part("As enforce edits it", el("p", "answer", result.text)),
    panel,
  );
}

/** @param {string} heading @param {...Node} body */
const part = (heading, ...body) => el("div", "stack tight", el("h3", "eyebrow", heading), ...body);

/** @param {Result} result */
function outcome({ action, reason, escalate, counts }) {
  const verdicts = /** @type {Claim["verdict"][]} */ (Object.keys(counts)).filter((verdict) => counts[verdict] > 0);
  return el(
    "div",
    "row",
    action !== "answered" && badge("info", words(action), reason && `: ${words(reason).toLowerCase()}`),
    escalate && badge("info", "Escalate"),
    ...verdicts.map((verdict) =>
      badge(statuses[verdict].tone, `${counts[verdict]} ${statuses[verdict].label.toLowerCase()}`),
    ),
  );
}

/** @param {string} text @param {Claim[]} claims @param {Chip} chip */
function markedUp(text, claims, chip) {
  // Offsets count code points, and a string's indices do not.
  const points = [...text];
  const paragraph = el("p", "answer");
  let from = 0;
  for (const claim of claims) {
    if (claim.start === null || claim.end === null) continue;
    const start = Math.max(from, claim.start);
    paragraph.append(
      points.slice(from, start).join(""),
      sentence(points.slice(start, claim.end).join(""), claim, chip),
    );
    from = Math.max(from, claim.end);
  }
  paragraph.append(points.slice(from).join(""));
  return paragraph;
}

/** @param {string} text @param {Claim} claim @param {Chip} chip */
function sentence(text, claim, chip) {
  const pieces = placeCitations(text, claim.citations).map((piece) =>
    typeof piece === "string" ? piece : chip(claim, piece),
  );
  return el("span", "claim", ...pieces, claim.citations.length === 0 && chip(claim));
}

/** Makes chips that share one panel, so that one is open at a time. @param {HTMLElement} panel @param {Result} result @returns {Chip} */
function chipsOpening(panel, result) {
  /** @type {HTMLElement | undefined} */
  let open;
  const close = () => {
    if (open) open.ariaExpanded = "false";
    open = undefined;
    fill(panel);
  };
  return (claim, citation) => {
    const { label, tone, symbol } = statusOf(claim, citation);
    const toggle = () => {
      const wasOpen = open === chip;
      close();
      if (wasOpen) return;
      open = chip;
      chip.ariaExpanded = "true";
      fill(panel, claimDetail(claim, citation, result.sources));
      panel.scrollIntoView({ block: "nearest" });
    };
    const name = `${citation ? `[${citation.n}] ` : ""}${label}${citation?.removed ? ", removed" : ""}`;
    const chip = button({ class: `chip ${tone}`, "aria-expanded": "false" }, toggle, icon(symbol), name);
    chip.addEventListener("keydown", (event) => event.key === "Escape" && close());
    return chip;
  };
}
