import { get } from "../lib/api.js";
import { byId, el, fill } from "../lib/dom.js";
import { duration, moment, plural, words } from "../lib/format.js";
import { badge, card, disclosure, empty, facts, failure, notice, pageHead, table } from "../lib/widgets.js";
import { agentCard, checkNames, settingName } from "./switches.js";

/** @import { Agent, Agents, Change, Check, Platform } from "../lib/types.d.ts" */

const purposes = {
  scope: "Turns away what an agent does not cover.",
  passages: "Drops irrelevant and injected passages.",
  citations: "Checks each claim against what it cites.",
  moderation: "Screens questions and answers for harm.",
};

export async function checks() {
  const page = el("div", "stack");
  // Redraws all, since a switch also changes the tallies, the overrides and the log.
  const refresh = async () => {
    const [platform, { agents }, log] = await Promise.all([
      /** @type {Promise<Platform>} */ (get("checks")),
      /** @type {Promise<Agents>} */ (get("agents")),
      auditLog().catch(failure),
    ]);
    const focused = page.contains(document.activeElement) && document.activeElement?.id;
    fill(
      page,
      el("h2", "eyebrow", "Platform defaults"),
      el("div", "columns defaults", ...platform.checks.map((check) => defaults(check, platform))),
      el("h2", "eyebrow", "Agents"),
      agents.length === 0 && empty("There are no agents yet", "Add one under agents in the configuration."),
      el("div", "columns", ...agents.map((agent) => agentCard(agent, refresh))),
      overrides(agents),
      card("Audit log", el("span", "muted small", "The last 50 changes"), log),
    );
    if (focused) byId(focused).focus();
  };
  await refresh();
  return [pageHead("Checks", "A switch applies from the next request, and survives a restart."), page];
}

/** @param {Check} check @param {Platform} platform */
function defaults(check, { relevance_floor, moderation }) {
  const thresholds = Object.entries({ ...check.thresholds, ...(check.name === "passages" && { relevance_floor }) });
  const responses = Object.entries(moderation).map(([direction, byCategory]) =>
    disclosure(
      `${words(direction)} categories`,
      facts(Object.entries(byCategory).map(([name, response]) => [words(name), response])),
    ),
  );
  return el(
    "section",
    { class: "card stack tight", id: `default-${check.name}` },
    el("h3", "", words(check.name)),
    el("p", "muted small", purposes[check.name]),
    el(
      "div",
      "row",
      badge("neutral", `Default: ${settingName(check.default)}`),
      badge(check.agents_on ? "info" : "neutral", `On for ${plural(check.agents_on, "agent")}`),
    ),
    facts([
      ["Judge", check.judge],
      ["Timeout", duration(check.timeout_ms)],
    ]),
    facts(thresholds.map(([key, value]) => [words(key), String(value)])),
    ...(check.name === "moderation" ? responses : []),
  );
}

/** @param {Agent[]} agents */
function overrides(agents) {
  const items = agents.flatMap(({ name, file, overridden }) =>
    checkNames
      .filter((check) => check in overridden)
      .map((check) =>
        el(
          "li",
          "",
          `${name}: ${check} is ${settingName(overridden[check])}; the file says ${settingName(file[check])}.`,
        ),
      ),
  );
  return (
    items.length > 0 &&
    notice("info", el("strong", "", "Overrides that shadow the file"), el("ul", { id: "overrides" }, ...items))
  );
}

async function auditLog() {
  const { changes } = /** @type {{ changes: Change[] }} */ (await get("audit?limit=50"));
  if (changes.length === 0) return el("p", "muted", "Nothing has been changed here yet.");
  const rows = changes.map(({ at, agent, by, before, after }) => {
    const changed = checkNames.filter((check) => before[check] !== after[check]);
    return [
      moment(at),
      agent,
      changed
        .map((check) => `${words(check)}: ${settingName(before[check])} → ${settingName(after[check])}`)
        .join("; "),
      by,
    ];
  });
  return table("Audit log", ["When", "Agent", "Change", "From"], rows);
}
