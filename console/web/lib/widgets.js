import { el, fill, svg } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @typedef {"good" | "warn" | "bad" | "info" | "violet" | "teal" | "neutral"} Tone */

/** @param {string} title @param {string} lead @param {...Child} controls */
export function pageHead(title, lead, ...controls) {
  const heading = el("div", "", el("h1", "", title), el("p", "muted", lead));
  return el("header", "row spread page-head", heading, el("div", "row toolbar", ...controls));
}

/** @param {string} title @param {Child} aside Stands opposite the title. @param {...Child} body */
export function card(title, aside, ...body) {
  return el("section", "card stack", el("div", "row spread", el("h2", "", title), aside), ...body);
}

/** @param {string} label @param {string} value @param {string} note */
export function tile(label, value, note) {
  return el("div", "card", el("p", "eyebrow", label), el("p", "stat", value), el("p", "muted small", note));
}

/** @param {Tone} tone @param {...Child} label */
export const badge = (tone, ...label) => el("span", `badge ${tone}`, ...label);

/** @param {string} title @param {string} advice */
export const empty = (title, advice) => el("div", "empty", el("strong", "", title), el("p", "", advice));

/** @param {Tone} tone @param {...Child} body */
export function notice(tone, ...body) {
  return el("div", `notice ${tone}`, icon(tone === "info" ? "info" : "alert"), el("div", "", ...body));
}

/** @param {unknown} error */
export function failure(error) {
  const box = notice("bad", error instanceof Error ? error.message : String(error));
  box.role = "alert";
  return box;
}

/** @param {string | Attributes} attributes @param {() => unknown} press @param {...Child} label */
export function button(attributes, press, ...label) {
  const control = el("button", attributes, ...label);
  control.type = "button";
  control.addEventListener("click", press);
  return control;
}

/**
 * Runs a control's work once at a time. Unlike `disabled`, this leaves the focus where it is.
 * @param {HTMLElement} control @param {Element} errors Shows a failure. @param {() => Promise<void>} work
 */
export async function attempt(control, errors, work) {
  if (control.ariaDisabled === "true") return;
  control.ariaDisabled = "true";
  fill(errors);
  try {
    await work();
  } catch (error) {
    fill(errors, failure(error));
  } finally {
    control.ariaDisabled = null;
  }
}

/** @param {string} className @param {() => unknown} submit @param {...Child} fields */
export function form(className, submit, ...fields) {
  const element = el("form", className, ...fields);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {string} label @param {HTMLElement} control @param {string} [className] */
export const field = (label, control, className = "") =>
  el("label", `field ${className}`, el("span", "", label), control);

/** @param {string} id @param {[value: string, label: string][]} options */
export const select = (id, options) =>
  el("select", { id }, ...options.map(([value, label]) => new Option(label, value)));

/** @param {[string, Child][]} pairs */
export const facts = (pairs) =>
  el("dl", "facts", ...pairs.flatMap(([name, value]) => [el("dt", "", name), el("dd", "", value)]));

/** @param {string} summary @param {...Child} body */
export const disclosure = (summary, ...body) => el("details", "", el("summary", "", summary), ...body);

/** @param {{ label: string, share: number, value: string, tone: Tone }[]} rows */
export function meters(rows) {
  const cells = rows.flatMap(({ label, share, value, tone }) => [
    el("span", "", label),
    svg(
      "svg",
      { class: `meter ${tone}`, "aria-hidden": "true" },
      svg("rect", { width: `${share * 100}%`, height: "100%" }),
    ),
    el("span", "", value),
  ]);
  return el("div", "meters", ...cells);
}

/**
 * A table that scrolls by itself when it is too wide.
 * @param {string} name @param {string[]} headings @param {Child[][]} rows
 * @param {number} [firstFigure] The columns from this one on are numbers.
 */
export function table(name, headings, rows, firstFigure = headings.length) {
  /** @param {"th" | "td"} tag @param {Child[]} cells */
  const row = (tag, cells) => el("tr", "", ...cells.map((cell, i) => el(tag, i < firstFigure ? "" : "figure", cell)));
  const body = el("tbody");
  for (const cells of rows) body.append(row("td", cells));
  const whole = el("table", "", el("thead", "", row("th", headings)), body);
  return el("section", { class: "scroller", tabindex: 0, "aria-label": name }, whole);
}
