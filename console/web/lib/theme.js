import { fill } from "./dom.js";
import { icon } from "./icons.js";
import { button } from "./widgets.js";

const themes = ["system", "light", "dark"];
const storedAs = "plumbline-theme";

/** Applies the stored theme, and returns a button that steps through them all. */
export function themeButton() {
  let index = Math.max(0, themes.indexOf(localStorage.getItem(storedAs) ?? ""));
  const control = button({ class: "quiet", id: "theme" }, () => {
    index = (index + 1) % themes.length;
    localStorage.setItem(storedAs, themes[index]);
    apply();
  });
  const apply = () => {
    document.documentElement.dataset.theme = themes[index];
    fill(control, icon("theme"), `Theme: ${themes[index]}`);
  };
  apply();
  return control;
}
