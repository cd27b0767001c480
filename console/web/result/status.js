/** @import { Citation, Claim } from "../lib/types.d.ts" */
/** @typedef {{ label: string, tone: import("../lib/widgets.js").Tone, symbol: import("../lib/icons.js").Icon }} Status */

/** Each verdict has a word and a symbol, as well as a colour. @type {Record<Claim["verdict"] | "contradicted", Status>} */
export const statuses = {
  supported: { label: "Supported", tone: "good", symbol: "tick" },
  not_supported: { label: "Unsupported", tone: "warn", symbol: "alert" },
  contradicted: { label: "Contradicted", tone: "bad", symbol: "cross" },
  uncited: { label: "Uncited", tone: "violet", symbol: "dash" },
  unchecked: { label: "Unchecked", tone: "neutral", symbol: "question" },
};

/**
 * How one marker stands, or a claim that has none. No marker of a failed or unchecked claim reads as supported.
 * @param {Claim} claim @param {Citation} [citation]
 */
export function statusOf(claim, citation) {
  if (!citation || claim.verdict === "unchecked") return statuses[claim.verdict];
  if (citation.relation === "unchecked") return statuses.unchecked;
  if (citation.relation === "contradicts") return statuses.contradicted;
  return citation.relation === "supports" ? statuses[claim.verdict] : statuses.not_supported;
}
