import { el, fill } from "./dom.js";
import { failure, select } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Agent } from "./types.d.ts" */

/** Chooses one agent, or "" for all. @param {Agent[]} agents */
export function agentFilter(agents) {
  const control = select("agent", [["", "All agents"]]);
  control.append(...agents.map(({ name }) => new Option(name, name)));
  return control;
}

/**
 * A region that loads again whenever a filter changes. A slow reply never replaces a later one.
 * @param {HTMLElement[]} filters @param {() => Promise<Child[]>} load
 */
export async function filtered(filters, load) {
  const region = el("div", "stack");
  let latest = 0;
  const refresh = async () => {
    const turn = ++latest;
    const content = await load().catch((error) => [failure(error)]);
    if (turn === latest) fill(region, ...content);
  };
  for (const filter of filters) filter.addEventListener("change", refresh);
  await refresh();
  return region;
}
