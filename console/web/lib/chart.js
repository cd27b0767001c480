import { el, svg } from "./dom.js";
import { count, moment, sum } from "./format.js";
import { disclosure, table } from "./widgets.js";

/** @typedef {{ label: string, tone: import("./widgets.js").Tone, values: number[], total: number }} Layer */

/**
 * Stacked bars over time, with a legend of totals and the same numbers as a table.
 * @param {string} name @param {string[]} times @param {Layer[]} layers
 */
export function chart(name, times, layers) {
  const heights = times.map((_, step) => sum(layers.map(({ values }) => values[step])));
  const top = roundUp(Math.max(...heights));
  const label = `${name} over time. ${layers.map((layer) => `${layer.label}: ${count(layer.total)}`).join(", ")}.`;
  const rules = ["0", "50%", "100%"].map((y) => svg("line", { x1: 0, x2: "100%", y1: y, y2: y }));
  const plot = el(
    "div",
    "chart",
    axis("y-axis", [top, top / 2, 0].map(count)),
    svg(
      "svg",
      { role: "img", "aria-label": label },
      ...rules,
      ...times.flatMap((_, step) => bar(times, step, layers, top)),
    ),
    axis("x-axis", [times[0], times[times.length - 1]].map(moment)),
  );
  const legend = layers.map((layer) => el("li", layer.tone, `${layer.label} `, el("strong", "", count(layer.total))));
  const rows = times.flatMap((time, step) =>
    heights[step] ? [[moment(time), ...layers.map(({ values }) => count(values[step]))]] : [],
  );
  const numbers = table(`${name} by time`, ["From", ...layers.map((layer) => layer.label)], rows, 1);
  return el("figure", "stack tight", plot, el("ul", "row legend", ...legend), disclosure("Show as a table", numbers));
}

/** @param {string} className @param {string[]} ticks */
function axis(className, ticks) {
  return el("div", { class: className, "aria-hidden": "true" }, ...ticks.map((tick) => el("span", "", tick)));
}

/** @param {string[]} times @param {number} step @param {Layer[]} layers @param {number} top */
function bar(times, step, layers, top) {
  const slot = 100 / times.length;
  let y = 100;
  return layers
    .filter(({ values }) => values[step] > 0)
    .map(({ label, tone, values }) => {
      const height = (100 * values[step]) / top;
      y -= height;
      const box = {
        class: tone,
        x: `${(step + 0.1) * slot}%`,
        width: `${0.8 * slot}%`,
        y: `${y}%`,
        height: `${height}%`,
      };
      return svg("rect", box, svg("title", {}, `${moment(times[step])}, ${label}: ${count(values[step])}`));
    });
}

/** The next round number whose half is whole. @param {number} n */
function roundUp(n) {
  const unit = 2 * 10 ** Math.floor(Math.log10(Math.max(n / 2, 1)));
  return Math.max(1, Math.ceil(n / unit)) * unit;
}
