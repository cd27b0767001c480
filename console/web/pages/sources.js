import { get } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { count, plural, words } from "../lib/format.js";
import { badge, card, empty, failure, field, notice, pageHead, table } from "../lib/widgets.js";
import { judges } from "./judges.js";

/** @import { Indexed, Sources } from "../lib/types.d.ts" */

const maxRows = 200;

export async function sources() {
  const sections = await Promise.all([judges().catch(failure), documents().catch(failure)]);
  return [pageHead("Sources and judges", "What the agents answer from, and what checks them."), ...sections];
}

async function documents() {
  const { documents, errors, passages } = /** @type {Sources} */ (await get("sources"));
  const problems = errors.map(({ path, cause }) => el("li", "", el("code", "", path), `: ${cause}`));
  return card(
    "Documents",
    el("span", "muted small", `${plural(passages, "passage")} in the index`),
    errors.length > 0 &&
      notice(
        "bad",
        el("strong", "", `${plural(errors.length, "file")} could not be indexed`),
        el("ul", "", ...problems),
      ),
    documents.length > 0
      ? searchable(documents)
      : empty(
          "No documents are indexed",
          "Give an agent sources in the configuration, or let your app send its own with each request.",
        ),
  );
}

/** @param {Indexed[]} documents */
function searchable(documents) {
  const search = el("input", { id: "filter", type: "search" });
  const list = el("div", { class: "stack tight", id: "documents" });
  const show = () => {
    const wanted = search.value.toLowerCase();
    const found = documents.filter(({ title, path, agent }) =>
      `${title} ${path} ${agent}`.toLowerCase().includes(wanted),
    );
    const shown = found.slice(0, maxRows);
    fill(
      list,
      shown.length > 0 && table("Documents", ["Document", "Agent", "Version", "Provenance", "Status"], shown.map(row)),
      el("p", "muted small", `Showing ${count(shown.length)} of ${count(documents.length)}.`),
    );
  };
  search.addEventListener("input", show);
  show();
  return el("div", "stack tight", field("Filter by title, path or agent", search), list);
}

/** @param {Indexed} document */
function row({ title, path, source, agent, version, effective, provenance, status }) {
  return [
    el("div", { title: source }, el("strong", "", title || path), title && el("div", "muted small", path)),
    agent,
    el("div", "", version || (effective ? "" : "–"), effective && el("div", "muted small", `From ${effective}`)),
    words(provenance),
    badge(status === "current" ? "good" : "warn", words(status)),
  ];
}
