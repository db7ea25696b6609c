/** The Playground page: opens the tab that the address names, and keeps the address in step. */

import "../../components/masthead.ts";
import { find } from "../../common/dom.ts";
import { keepFitted } from "../../components/fitting.ts";
import { bringIntoView, isFromLink } from "../../components/input/landing.ts";
import { fetchSamples } from "../../components/photos.ts";
import { troubleWith } from "../../state/fragment.ts";
import { type Page, writeLink } from "../../state/playground-link.ts";
import { isPresenting, setPresenting } from "../../state/switches.ts";
import { UrlHistory } from "../../state/url-history.ts";
import { isNewerThanAddress } from "../../state/work.ts";
import { pageOf, readLink } from "./link.ts";
import { Menu } from "./menu.ts";
import { savedPage, savePage, withAnswers } from "./saved.ts";
import { connectSharing } from "./share.ts";
import { isEqual, TabController } from "./tab-controller.ts";
import { architecture } from "./tabs/architecture.ts";
import { backwardsTab as backwards } from "./tabs/backwards.ts";
import { convolution } from "./tabs/convolution.ts";
import { matrix } from "./tabs/matrix.ts";
import { picture } from "./tabs/picture.ts";
import { pooling } from "./tabs/pooling.ts";
import { throws } from "./tabs/throws.ts";
import { transposed } from "./tabs/transposed.ts";
import { Transport } from "./transport.ts";
import type { Example, Tab } from "./types.ts";

const TABS: Record<string, Tab<any>> = {
  convolution,
  pooling,
  picture,
  throws,
  matrix,
  architecture,
  backwards,
  transposed,
};
const tabs = new Map(Object.entries(TABS));
/** What was left on each tab, which keeps its view. */
const left: Map<string, Page> = new Map();
const urlHistory = new UrlHistory();
const menu = new Menu(tabs, chooseTab, chooseExample);
const hide = find("#hide", HTMLInputElement);
const present = find("#present", HTMLButtonElement);
const unfold = find("#unfold", HTMLButtonElement);

const first = await readLink(location.hash.slice(1), tabs);
// A link to a problem wins. Any other address opens the user's saved work.
const isBehind = isNewerThanAddress("tab");
const namedTab = first.names.tab && !isBehind ? first.page.tab : undefined;
const resumed = isBehind || !first.names.problem ? savedPage(namedTab) : null;
const firstPage = resumed ?? fromAddress(first.page);
const controller = new TabController(TABS[firstPage.tab], firstPage);
const transport = new Transport(controller);

/** An entry of the browser's history that this page has written says whose problem it holds. */
function fromAddress(page: Page) {
  return withAnswers({ ...page, isLinked: history.state?.isLinked ?? true });
}

function isPlainExample({ tab, example, doc }: Page) {
  return isEqual(TABS[tab].examples.find(({ id }) => id === example)?.doc, doc);
}

function save() {
  savePage(controller.page, isPlainExample);
}

/** A way to get the link to the page as it is now. */
function linker() {
  const page = { ...controller.page };
  const about = { presenting: isPresenting(), isPlainExample: isPlainExample(page) };
  return async () => new URL(`#${await writeLink(page, about)}`, location.href).href;
}

function show() {
  left.set(controller.page.tab, controller.page);
  menu.show(controller.page);
  hide.checked = controller.page.isHidden;
}

function changed(gesture?: string) {
  show();
  save();
  if (gesture === "pick") urlHistory.amend(entry());
  else if (gesture !== "answer") urlHistory.record(entry(), gesture);
}

function entry() {
  const link = linker();
  const data = { isLinked: !!controller.page.isLinked };
  return async () => ({ link: await link(), data });
}

function open(page: Page) {
  transport.stop();
  controller.open(TABS[page.tab], page);
}

function chooseTab(tab: string) {
  const { isHidden } = controller.page;
  const page = left.get(tab) ?? savedPage(tab) ?? withAnswers(pageOf(tab, TABS[tab].examples[0]));
  save();
  open(Object.assign(page, { isHidden }));
  changed();
}

function chooseExample(example: Example<any>) {
  const { tab, doc, isHidden, isLinked } = controller.page;
  const kept = Object.fromEntries(TABS[tab].kept?.map((key) => [key, doc[key]]) ?? []);
  const page = { ...pageOf(tab, example), doc: { ...example.doc, ...kept }, isHidden, isLinked };
  open(withAnswers(page));
  changed();
}

function arrive(link: typeof first) {
  setPresenting(link.presenting);
  controller.tell(troubleWith(link));
  show();
}

addEventListener("popstate", async () => {
  const isCurrent = urlHistory.reset();
  const link = await readLink(location.hash.slice(1), tabs);
  if (!isCurrent()) return;
  open(fromAddress(link.page));
  arrive(link);
  save();
});
unfold.addEventListener("click", () => {
  unfold.ariaExpanded = String(unfold.ariaExpanded !== "true");
});
hide.addEventListener("change", () => controller.hide(hide.checked));
present.addEventListener("click", () => {
  setPresenting(!isPresenting());
  changed();
});
addEventListener("paste", ({ target, clipboardData }) => {
  if (clipboardData && !(target instanceof Element && target.closest("dialog, input:not([type])")))
    controller.receive(clipboardData);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const isTextInDialog =
    document.querySelector("dialog[open]") && !event.dataTransfer?.files.length;
  if (isTextInDialog) return;
  event.preventDefault();
  if (event.dataTransfer) controller.receive(event.dataTransfer);
});

controller.onChange = changed;
connectSharing(controller, () => linker()());
arrive(first);
fetchSamples();
for (const id of ["#scene-box", "#working-box"]) keepFitted(find(id, HTMLElement));
if (isFromLink() && first.names.problem)
  controller.finished().then(() => bringIntoView(find("#scene", HTMLElement)));
if (resumed) urlHistory.replace(entry());
else if (!controller.page.example) save();
