/** The Playground page: opens the tab that the address names, and keeps the address in step. */

import "../../components/masthead.ts";
import { batch } from "@preact/signals-core";
import { find } from "../../common/dom.ts";
import { keepFitted } from "../../components/fitting.ts";
import { connectUndoKeys } from "../../components/input/undo-tools.ts";
import { fetchSamples } from "../../components/photos.ts";
import { connectPresent } from "../../state/switches.ts";
import { UrlHistory } from "../../state/url-history.ts";
import { isNewerThanAddress } from "../../state/work.ts";
import { showHead } from "./head.ts";
import { linkTo, readAddress, savedPage, savePage } from "./pages.ts";
import { showPanel } from "./panel.ts";
import { Playground } from "./playground.ts";
import { connectSharing } from "./share.ts";
import { Transport } from "./transport.ts";

const first = await readAddress();
// A link to a problem wins. Any other address opens the user's saved work.
const isBehind = isNewerThanAddress("tab");
const namedTab = first.namesTab && !isBehind ? first.page.tab : undefined;
const resumed = isBehind || !first.namesProblem ? savedPage(namedTab) : null;
const playground = new Playground(resumed ?? first.page, first.presenting);
const { store } = playground;
const urlHistory = new UrlHistory();

/** The page as it is now. */
function entry() {
  const { page } = playground;
  const { presenting } = store.state;
  return async () => ({
    link: await linkTo(page, presenting),
    data: { isLinked: !!page.isLinked },
  });
}

store.subscribe((_state, _before, gesture) => {
  savePage(playground.page);
  if (gesture === "pick") urlHistory.amend(entry());
  else if (gesture !== "answer" && gesture !== "arrive") urlHistory.record(entry(), gesture);
});
addEventListener("popstate", async () => {
  const isCurrent = urlHistory.reset();
  const { page, presenting, trouble } = await readAddress();
  if (!isCurrent()) return;
  batch(() => {
    playground.open(page);
    store.update({ presenting }, "arrive");
  });
  playground.current.tell(trouble);
});

connectPresent(store);

function receive(transfer: DataTransfer | null) {
  if (transfer) playground.current.tab.receive?.(transfer, playground.current);
}
addEventListener("paste", ({ target, clipboardData }) => {
  if (!(target instanceof Element && target.closest("dialog, [type=text]"))) receive(clipboardData);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const isTextInDialog =
    document.querySelector("dialog[open]") && !event.dataTransfer?.files.length;
  if (isTextInDialog) return;
  event.preventDefault();
  receive(event.dataTransfer);
});

showHead(playground);
showPanel(playground);
new Transport(playground);
connectUndoKeys();
connectSharing(playground);
playground.current.tell(first.trouble);
fetchSamples();
for (const id of ["#scene-box", "#working-box"]) keepFitted(find(id, HTMLElement));
if (resumed) urlHistory.replace(entry());
else if (!playground.page.example) savePage(playground.page);
