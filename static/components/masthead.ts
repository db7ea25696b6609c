/** What every page's header does: switch the language, and lead back to the model last explored. */

import "./downloading.ts";
import { find } from "../common/dom.ts";
import { history, location, notebook } from "../common/host.ts";
import { track } from "../common/tasks.ts"; // It also gives every page its `settled`.
import { dropOldFiles } from "../state/uploads.ts";
import { saved } from "../state/work.ts";

const here = new URL(location.href);
if (here.searchParams.has("lang")) {
  here.searchParams.delete("lang");
  history.replaceState(history.state, "", here);
}

// Within another site, a browser keeps a cookie only if it is of this kind.
if (top !== self && !notebook && isSecureContext) {
  // biome-ignore lint/suspicious/noDocumentCookie: Older browsers have no cookieStore.
  document.cookie = `convscope-language=${document.documentElement.lang}; SameSite=None; Secure; Partitioned`;
}

const link = find("#language", HTMLAnchorElement);
link.addEventListener("click", (event) => {
  event.preventDefault();
  // A reload keeps the history's entry, and with it an upload. The server remembers the choice.
  const url = new URL(location.href);
  url.searchParams.set("lang", link.hreflang);
  history.replaceState(history.state, "", url);
  location.reload();
});

const explore = find("#to-explore", HTMLAnchorElement);
const model = saved("model");
if (model && !explore.search) explore.search = String(new URLSearchParams({ model }));

/** A first visit has stored nothing, and gets no database for this. */
const tidy = async () => (await indexedDB.databases()).length && dropOldFiles();
track(tidy().catch(() => {}));
