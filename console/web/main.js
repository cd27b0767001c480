import { adminKey } from "./lib/api.js";
import { byId, el, fill } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { themeButton } from "./lib/theme.js";
import { button, failure, pageHead } from "./lib/widgets.js";
import { analytics } from "./pages/analytics.js";
import { checks } from "./pages/checks.js";
import { playground } from "./pages/playground.js";
import { signIn } from "./pages/sign-in.js";
import { sources } from "./pages/sources.js";
import { usage } from "./pages/usage.js";

const pages = /** @type {const} */ ([
  { hash: "#playground", title: "Playground", symbol: "chat", render: playground },
  { hash: "#checks", title: "Checks", symbol: "shield", render: checks },
  { hash: "#analytics", title: "Analytics", symbol: "bars", render: analytics },
  { hash: "#usage", title: "Usage", symbol: "receipt", render: usage },
  { hash: "#sources", title: "Sources and judges", symbol: "layers", render: sources },
]);

const main = byId("main");
const links = pages.map(({ hash, title, symbol }) => el("a", { href: hash }, icon(symbol), title));
const theme = themeButton();

/** Counts navigations, so that a slow page never replaces a later one. */
let latest = 0;

async function showPage() {
  const turn = ++latest;
  const page = pages.find(({ hash }) => hash === location.hash) ?? pages[0];
  document.title = `${page.title} · Plumbline`;
  for (const link of links) link.ariaCurrent = link.hash === page.hash ? "page" : null;
  fill(main, el("p", "muted", "Loading…"));
  const content = await page
    .render()
    .catch((error) => [
      pageHead(page.title, "This page could not be loaded."),
      failure(error),
      el("p", "", button("", showPage, "Try again")),
    ]);
  if (turn !== latest) return;
  fill(main, el("div", { class: "stack", id: `page-${page.hash.slice(1)}` }, ...content));
  fill(byId("preferences"), theme, adminKey.get() !== null && button("quiet", signOut, "Sign out"));
}

function signOut() {
  adminKey.forget();
  location.reload();
}

window.addEventListener("unauthorized", () => {
  latest++;
  fill(main, signIn(showPage));
  byId("admin-key").focus();
});
window.addEventListener("hashchange", () => {
  main.focus({ preventScroll: true });
  showPage();
});
byId("skip").addEventListener("click", () => main.focus());
fill(byId("nav"), ...links);
fill(byId("preferences"), theme);
showPage();
