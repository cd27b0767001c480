import { send } from "../lib/api.js";
import { announce, el, fill } from "../lib/dom.js";
import { attempt, field, form } from "../lib/widgets.js";
import { answerCard } from "../result/answer.js";

/** @import { Answer } from "../lib/types.d.ts" */

/**
 * Checks an edited answer against the same passages, under annotate and under enforce.
 * @param {string} agent @param {string} question @param {Answer} answer
 */
export function recheck(agent, question, { text, result }) {
  const editor = el("textarea", { id: "edited", rows: 3, required: "required" }, text);
  const submit = el("button", { class: "primary", id: "recheck" }, "Check again");
  const outcomes = el("div", { class: "stack", id: "comparison" });
  const compare = async () => {
    /** @type {Record<"annotate" | "enforce", Answer>} */
    const both = await send("POST", "playground/check", {
      agent,
      question,
      answer: editor.value,
      sources: result.sources,
    });
    fill(outcomes, el("div", "columns", answerCard("Annotate", both.annotate), answerCard("Enforce", both.enforce)));
    announce("Checked again. Annotate and enforce follow.");
  };
  const advice = el("span", "muted small", "Change a number or a marker, and see annotate and enforce side by side.");
  const editing = form(
    "card stack",
    () => attempt(submit, outcomes, compare),
    el("h2", "", "Edit and check again"),
    field("Answer to check against the same passages", editor),
    el("div", "row spread", advice, submit),
  );
  return el("div", "stack", editing, outcomes);
}
