/** The Playground page: opens the tab that the address names, and keeps the address in step. */

import { find } from "../common/dom.js";
import { keepFitted } from "../common/fitting.js";
import { troubleWith } from "../common/fragment.js";
import { isPresenting, setPresenting } from "../common/switches.js";
import { UrlHistory } from "../common/url-history.js";
import { isNewerThanAddress } from "../common/work.js";
import { bringIntoView, isFromLink } from "../input/landing.js";
import { pageOf, readLink, writeLink } from "./link.js";
import { Menu } from "./menu.js";
import { fetchSamples } from "./parts/photos.js";
import { savedPage, savePage, withAnswers } from "./saved.js";
import { connectSharing } from "./share.js";
import { isEqual, TabController } from "./tab-controller.js";
import { architecture } from "./tabs/architecture.js";
import { backwardsTab as backwards } from "./tabs/backwards.js";
import { convolution } from "./tabs/convolution.js";
import { matrix } from "./tabs/matrix.js";
import { picture } from "./tabs/picture.js";
import { pooling } from "./tabs/pooling.js";
import { throws } from "./tabs/throws.js";
import { transposed } from "./tabs/transposed.js";
import { Transport } from "./transport.js";

/** @import {Page} from "./link.js" */
/** @import {Example, Tab} from "./types.js" */

/** @type {Record<string, Tab<any>>} */
const TABS = { convolution, pooling, picture, throws, matrix, architecture, backwards, transposed };
const tabs = new Map(Object.entries(TABS));
/** @type {Map<string, Page>} what was left on each tab, which keeps its view */
const left = new Map();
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

/**
 * An entry of the browser's history that this page has written says whose problem it holds.
 * @param {Page} page
 */
function fromAddress(page) {
  return withAnswers({ ...page, isLinked: history.state?.isLinked ?? true });
}

/** @param {Page} page */
function isPlainExample({ tab, example, doc }) {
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

/** @param {string} [gesture] */
function changed(gesture) {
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

/** @param {Page} page */
function open(page) {
  transport.stop();
  controller.open(TABS[page.tab], page);
}

/** @param {string} tab */
function chooseTab(tab) {
  const { isHidden } = controller.page;
  const page = left.get(tab) ?? savedPage(tab) ?? withAnswers(pageOf(tab, TABS[tab].examples[0]));
  save();
  open(Object.assign(page, { isHidden }));
  changed();
}

/** @param {Example<any>} example */
function chooseExample(example) {
  const { tab, doc, isHidden, isLinked } = controller.page;
  const kept = Object.fromEntries(TABS[tab].kept?.map((key) => [key, doc[key]]) ?? []);
  const page = { ...pageOf(tab, example), doc: { ...example.doc, ...kept }, isHidden, isLinked };
  open(withAnswers(page));
  changed();
}

/** @param {typeof first} link */
function arrive(link) {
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
