/**
 * Sets the classes that say how the page is laid out. It runs before anything is shown.
 * - `embedded`: the link asks for its view alone.
 * - `bare`: embedded, and without the pad, the scores or a background.
 * - `notebook`: the page is in a notebook, and shows one model without the rest of the site.
 * - `slide`: embedded or presenting, so the view fills the window and nothing scrolls.
 * - `across`: there is room for a network's layers side by side.
 * - `dark`: the theme that the link names, or else the notebook's or the system's, is dark.
 */

import { tellHeight } from "./frame-height.ts";
import { location, notebook } from "./host.ts";

{
  const { classList } = document.documentElement;
  const tablet = matchMedia("(width >= 640px)");
  const wide = matchMedia("(width >= 1240px) and (height >= 560px)");
  const night = matchMedia("(prefers-color-scheme: dark)");
  const asked = (key: string) => new URLSearchParams(location.hash.slice(1)).get(key);
  const asks = (key: string) => asked(key) === "1";
  const fillsOutput =
    classList.toggle("notebook", !!notebook) && /explore\.js$/.test(notebook?.script ?? "");

  const update = () => {
    const before = classList.value;
    const isBare = classList.toggle("bare", asked("embed") === "bare");
    const isEmbedded = classList.toggle("embedded", isBare || asks("embed"));
    const isSlide =
      tablet.matches && (isEmbedded || fillsOutput || classList.contains("presenting"));
    classList.toggle("slide", isSlide);
    classList.toggle("across", isSlide || wide.matches);
    const theme = asked("theme") ?? notebook?.theme;
    classList.toggle("dark", theme === "dark" || (theme !== "light" && night.matches));
    if (classList.value !== before) dispatchEvent(new Event("displaychange"));
  };

  classList.toggle("presenting", asks("present"));
  update();
  for (const query of [tablet, wide, night]) query.addEventListener("change", update);
  for (const type of ["popstate", "present", "themechange"]) addEventListener(type, update);

  // WebKit can go on using the rules for the old size. A change of sheets makes it choose again.
  for (const query of [
    tablet,
    matchMedia("(width >= 1000px)"),
    matchMedia("(orientation: portrait)"),
  ])
    query.addEventListener("change", () => {
      document.adoptedStyleSheets = [new CSSStyleSheet()];
    });
  if (parent !== self) tellHeight();
}
