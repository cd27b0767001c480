import { svg } from "./dom.js";

const ring = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5";

const paths = {
  tick: "m3 8.5 3.2 3.2L13 4.5",
  cross: "m4 4 8 8M12 4l-8 8",
  alert: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01",
  question: "M5.5 5.7A2.5 2.5 0 1 1 9 8c-.7.4-1 .9-1 1.7M8 12.7v.01",
  dash: "M4 8h8",
  info: `${ring}M8 7.5V11M8 5v.01`,
  theme: `${ring}v12.5M8 5.5h5.5M8 8h6M8 10.5h5.5`,
  chat: "M2 3h12v8H7l-3 3v-3H2z",
  shield: "M8 1.5 2.5 3.5v4c0 3.5 2.5 5.7 5.5 7 3-1.3 5.5-3.5 5.5-7v-4zM5.7 8l1.7 1.7 3-3.2",
  bars: "M3 13.5v-5M8 13.5v-11M13 13.5V6",
  receipt: "M3.5 2h9v12l-2.25-1.2L8 14l-2.25-1.2L3.5 14zM6 5.5h4M6 8.5h4",
  layers: "M8 2 1.5 5.5 8 9l6.5-3.5zM1.5 10 8 13.5l6.5-3.5",
};

/** @typedef {keyof typeof paths} Icon */

/** @param {Icon} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: paths[name] }));
}
