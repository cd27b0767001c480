import { ask, get } from "../lib/api.js";
import { announce, el, fill } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { attempt, badge, card, empty, field, form, pageHead, select } from "../lib/widgets.js";
import { answerCard } from "../result/answer.js";
import { trace } from "../result/trace.js";
import { recheck } from "./recheck.js";

/** @import { Agent, Agents } from "../lib/types.d.ts" */

// These outlive a visit to another page, so that one can change a check and ask again.
const last = { agent: "", question: "" };
const output = el(
  "div",
  { class: "stack", id: "output" },
  el(
    "div",
    "card",
    empty(
      "Ask a question to begin",
      "Each citation in the answer becomes a chip. Open one to see the claim beside the passage that it cites.",
    ),
  ),
);

export async function playground() {
  const { agents, default_agent } = /** @type {Agents} */ (await get("agents"));
  const head = pageHead("Playground", "Ask an agent, and see how each claim stands against the passage it cites.");
  if (agents.length === 0) {
    return [
      head,
      el(
        "div",
        "card",
        empty(
          "There are no agents yet",
          "Add one under agents in the configuration, or start the server with --docs and a folder.",
        ),
      ),
    ];
  }
  return [head, questionForm(agents, last.agent || default_agent), output];
}

/** @param {Agent[]} agents @param {string} chosen */
function questionForm(agents, chosen) {
  const picker = select(
    "agent",
    agents.map(({ name }) => [name, name]),
  );
  picker.selectedIndex = Math.max(
    0,
    agents.findIndex(({ name }) => name === chosen),
  );
  const about = el("div", "row small");
  const describe = () => fill(about, ...summary(agents[picker.selectedIndex]));
  picker.addEventListener("change", describe);
  describe();

  const question = el("input", {
    id: "question",
    required: "required",
    autocomplete: "off",
    placeholder: "Ask about the agent's sources",
    value: last.question,
  });
  const submit = el("button", "primary", "Ask");
  const errors = el("div", "stack");
  const fields = el("div", "row toolbar", field("Agent", picker), field("Question", question, "grow"), submit);
  return form(
    "card stack",
    () => attempt(submit, errors, () => stream(picker.value, question.value)),
    fields,
    about,
    errors,
  );
}

/** @param {Agent} agent */
function summary({ effective, strict, description }) {
  return [
    badge(effective.citations === "off" ? "neutral" : "info", `Citations: ${effective.citations}`),
    effective.scope && badge("info", "Scope"),
    effective.passages && badge("info", "Passages"),
    effective.moderation && badge("info", "Moderation"),
    strict && badge("neutral", "Strict"),
    el("span", "muted", description),
  ];
}

/** @param {string} agent @param {string} question */
async function stream(agent, question) {
  Object.assign(last, { agent, question });
  const draft = el("p", { class: "answer", "aria-busy": "true" });
  const progress = el("span", "muted small", "Not checked yet");
  fill(output, el("div", "result", card("Answer", progress, draft)));
  try {
    const answer = await ask(agent, question, (text) => draft.append(text));
    // A later question has taken this one's place.
    if (!output.contains(draft)) return;
    fill(
      output,
      el("div", "result", answerCard("Answer", answer), trace(answer.result)),
      recheck(agent, question, answer),
    );
    announce(
      `The answer is ready. ${answer.result.counts.supported} of ${plural(answer.result.claims.length, "claim")} supported.`,
    );
  } catch (error) {
    draft.ariaBusy = null;
    progress.textContent = "Broke off, and was not checked";
    throw error;
  }
}
