import { send } from "../lib/api.js";
import { announce, el } from "../lib/dom.js";
import { count, plural, words } from "../lib/format.js";
import { attempt, badge, button } from "../lib/widgets.js";

/** @import { Agent, CheckName, Setting } from "../lib/types.d.ts" */
/** @typedef {(control: HTMLElement, value: Setting | null) => Promise<void>} Apply */

/** @type {CheckName[]} */
export const checkNames = ["scope", "passages", "moderation", "citations"];

/** @param {Setting | null | undefined} setting */
export function settingName(setting) {
  if (typeof setting === "boolean") return setting ? "on" : "off";
  return setting ?? "as in the file";
}

/** One agent's switches. @param {Agent} agent @param {() => Promise<void>} refresh */
export function agentCard(agent, refresh) {
  const errors = el("div", "stack");
  const rows = checkNames.map((check) =>
    settingRow(agent, check, (control, value) =>
      attempt(control, errors, async () => {
        await send("PATCH", `agents/${encodeURIComponent(agent.name)}`, { checks: { [check]: value } });
        announce(`${agent.name}: ${check} is now ${settingName(value)}.`);
        await refresh();
      }),
    ),
  );
  const traits = el(
    "div",
    "row",
    badge("neutral", words(agent.audience)),
    agent.strict && badge("neutral", "Strict"),
    badge("neutral", `Release: ${agent.release}`),
  );
  return el(
    "section",
    "card stack tight",
    el("div", "row spread", el("h3", "", agent.name), traits),
    el("p", "muted small", agent.description || `Answers through ${agent.model || agent.upstream}.`),
    ...rows,
    el("p", "muted small", enforceRecord(agent)),
    errors,
  );
}

/** @param {Agent} agent @param {CheckName} check @param {Apply} apply */
function settingRow(agent, check, apply) {
  const control = check === "citations" ? modes(agent, apply) : toggle(agent, check, apply);
  const restore = () => {
    // This button is about to go, so the focus moves to one that stays.
    (control.querySelector("button") ?? control).focus();
    return apply(reset, null);
  };
  const reset = button(
    { class: "quiet", id: `${agent.name}-${check}-reset` },
    restore,
    `Reset to file (${settingName(agent.file[check])})`,
  );
  const line = el("div", "row spread", el("span", "", words(check)), control);
  return el(
    "div",
    "setting",
    line,
    check in agent.overridden && el("div", "row spread overridden", badge("info", "Overridden"), reset),
  );
}

/** @param {Agent} agent @param {CheckName} check @param {Apply} apply @returns {HTMLElement} */
function toggle({ name, effective, audience }, check, apply) {
  if (check === "moderation" && audience === "public") return el("span", "muted small", "Always on for a public agent");
  const on = effective[check];
  const attributes = {
    class: "switch",
    id: `${name}-${check}`,
    role: "switch",
    "aria-checked": String(on),
    "aria-label": `${words(check)} for ${name}`,
  };
  const control = button(attributes, () => apply(control, !on), on ? "On" : "Off");
  return control;
}

/** @param {Agent} agent @param {Apply} apply */
function modes({ name, effective }, apply) {
  const group = el("div", { class: "segments", role: "group", "aria-label": `Citations for ${name}` });
  for (const mode of ["off", "annotate", "enforce"]) {
    const pressed = effective.citations === mode;
    group.append(
      button(
        { id: `${name}-citations-${mode}`, "aria-pressed": String(pressed) },
        () => pressed || apply(group, mode),
        words(mode),
      ),
    );
  }
  return group;
}

/** @param {Agent} agent */
function enforceRecord({ enforce }) {
  if (!enforce) return "What enforce would have done is unknown: the store cannot be read.";
  const span = `the last ${plural(enforce.days, "day")}`;
  if (enforce.answers === 0)
    return `No answers were checked in ${span}. Annotate shows here what enforce would remove and refuse.`;
  const removed = `${plural(enforce.citations_removed, "citation")} and ${plural(enforce.sentences_removed, "sentence")}`;
  return `Of ${plural(enforce.answers, "answer")} in ${span}, enforce removed or would have removed ${removed}, and refused ${count(enforce.refused)}.`;
}
