/** The language switch. The server remembers the choice, so a link never carries one. */

import { find } from "./dom.js";

const here = new URL(location.href);
if (here.searchParams.has("lang")) {
  here.searchParams.delete("lang");
  history.replaceState(history.state, "", here);
}

// Within another site, a browser keeps a cookie only if it is of this kind.
if (top !== self && isSecureContext) {
  // biome-ignore lint/suspicious/noDocumentCookie: Older browsers have no cookieStore.
  document.cookie = `convscope-language=${document.documentElement.lang}; SameSite=None; Secure; Partitioned`;
}

const link = find("#language", HTMLAnchorElement);
link.addEventListener("click", async (event) => {
  event.preventDefault();
  /** @type {Promise<unknown>[]} what the page has to put by before it loads anew */
  const errands = [];
  dispatchEvent(new CustomEvent("reloading", { detail: errands }));
  await Promise.all(errands);
  const url = new URL(location.href);
  url.searchParams.set("lang", link.hreflang);
  location.replace(url);
});
