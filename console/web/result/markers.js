/** @import { Citation } from "../lib/types.d.ts" */

const bracketed = /[[［【]\^?(\d[\d\s,;–-]{0,99})[^\]］】\n]{0,40}[\]］】](?!\()/g;

/**
 * Cuts a sentence into its text and its citations, each in the place of its marker. A citation
 * with no bracket to replace (in prose, inherited from a lead-in, or removed) follows the text.
 * @param {string} sentence @param {Citation[]} citations
 */
export function placeCitations(sentence, citations) {
  /** @type {(string | Citation)[]} */
  const pieces = [];
  let from = 0;
  for (const marker of sentence.matchAll(bracketed)) {
    const cited = citations.filter(({ n }) => lists(marker[1], n));
    if (cited.length === 0) continue;
    pieces.push(sentence.slice(from, marker.index), ...cited);
    from = marker.index + marker[0].length;
  }
  return [...pieces, sentence.slice(from), ...citations.filter((citation) => !pieces.includes(citation))];
}

/** Reports whether a list such as "1, 3-5" holds n. @param {string} list @param {number} n */
function lists(list, n) {
  const ranges = [...list.matchAll(/(\d+)(?:\s*[–-]\s*(\d+))?/g)];
  return ranges.some(([, first, last]) => Number(first) <= n && n <= Number(last ?? first));
}
