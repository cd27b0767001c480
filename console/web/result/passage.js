import { el } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { badge } from "../lib/widgets.js";

/** @import { Passage } from "../lib/types.d.ts" */

/** @param {Passage} passage */
export function passageName({ n, document, title, section, page }) {
  const place = [document ?? title, section, page && `p. ${page}`].filter(Boolean).join(" · ");
  return [n && `[${n}]`, place || "Unnamed source"].filter(Boolean).join(" ");
}

/** @param {Passage} passage */
export function passageBadges({ provenance, version, superseded, unchecked }) {
  return [
    provenance && badge("neutral", words(provenance)),
    version && badge("neutral", `Version ${version}`),
    superseded && badge("warn", "Superseded"),
    unchecked && badge("neutral", `Unchecked: ${words(unchecked).toLowerCase()}`),
  ];
}

/** A passage with the judge's evidence marked, or set below it if it was reworded. @param {string} text */
export function passageText(text, evidence = "") {
  const box = el("blockquote", { class: "passage", tabindex: 0 });
  // Evidence can join sentences that do not stand together.
  const parts = text.includes(evidence) ? [evidence] : evidence.split(/(?<=[.!?])\s+|\n+/);
  let from = 0;
  let complete = true;
  for (const part of parts.filter(Boolean)) {
    const start = text.indexOf(part, from);
    complete &&= start >= 0;
    if (start < 0) continue;
    box.append(text.slice(from, start), el("mark", "", part));
    from = start + part.length;
  }
  box.append(text.slice(from));
  return el("div", "stack tight", box, !complete && el("p", "small", "The judge read: ", el("mark", "", evidence)));
}
