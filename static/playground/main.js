/** The Playground page: opens the sheet that the address names, and keeps the address in step. */

import { find } from "../common/dom.js";
import { troubleWith } from "../common/fragment.js";
import { Journal } from "../common/journal.js";
import { isPresenting, setPresenting } from "../common/switches.js";
import { isNewerThanAddress } from "../common/work.js";
import { Desk, isEqual } from "./desk.js";
import { pageOf, readLink, writeLink } from "./link.js";
import { Menu } from "./menu.js";
import { savedPage, savePage, withAnswers } from "./saved.js";
import { connectSharing } from "./share.js";
import { architecture } from "./sheets/architecture.js";
import { convolution } from "./sheets/convolution.js";
import { matrix } from "./sheets/matrix.js";
import { picture } from "./sheets/picture.js";
import { pooling } from "./sheets/pooling.js";
import { throws } from "./sheets/throws.js";
import { Transport } from "./transport.js";

/** @import {Page} from "./link.js" */
/** @import {Example, Sheet} from "./types.js" */

/** @type {Record<string, Sheet<any>>} */
const SHEETS = { convolution, pooling, picture, throws, matrix, architecture };
const sheets = new Map(Object.entries(SHEETS));
/** @type {Map<string, Page>} what was left on each tab, which keeps its view */
const left = new Map();
const journal = new Journal();
const menu = new Menu(sheets, chooseTab, chooseExample);
const hide = find("#hide", HTMLInputElement);
const present = find("#present", HTMLButtonElement);
const unfold = find("#unfold", HTMLButtonElement);

const first = await readLink(location.hash.slice(1), sheets);
// A link to a problem wins. Any other address opens the user's saved work.
const isBehind = isNewerThanAddress("tab");
const namedTab = first.names.tab && !isBehind ? first.page.tab : undefined;
const resumed = isBehind || !first.names.problem ? savedPage(namedTab) : null;
const firstPage = resumed ?? withAnswers(first.page);
const desk = new Desk(SHEETS[firstPage.tab], firstPage);
const transport = new Transport(desk);

/** A way to get the link to the page as it is now. */
function linker() {
  const page = { ...desk.page };
  const example = SHEETS[page.tab].examples.find(({ id }) => id === page.example);
  const about = {
    presenting: isPresenting(),
    isPlainExample: isEqual(example?.doc, page.doc),
  };
  return async () => new URL(`#${await writeLink(page, about)}`, location.href).href;
}

function show() {
  left.set(desk.page.tab, desk.page);
  menu.show(desk.page);
  hide.checked = desk.page.isHidden;
}

/** @param {string} [gesture] */
function changed(gesture) {
  show();
  savePage(desk.page);
  if (gesture === "pick") journal.amend(entry());
  else if (gesture !== "answer") journal.record(entry(), gesture);
}

function entry() {
  const link = linker();
  return async () => ({ link: await link() });
}

/** @param {Page} page */
function open(page) {
  transport.stop();
  desk.open(SHEETS[page.tab], page);
}

/** @param {string} tab */
function chooseTab(tab) {
  const { isHidden } = desk.page;
  const page = left.get(tab) ?? savedPage(tab) ?? withAnswers(pageOf(tab, SHEETS[tab].examples[0]));
  savePage(desk.page);
  open(Object.assign(page, { isHidden }));
  changed();
}

/** @param {Example<any>} example */
function chooseExample(example) {
  const { tab, doc, isHidden } = desk.page;
  const kept = Object.fromEntries(SHEETS[tab].kept?.map((key) => [key, doc[key]]) ?? []);
  open(withAnswers({ ...pageOf(tab, example), doc: { ...example.doc, ...kept }, isHidden }));
  changed();
}

/** @param {typeof first} link */
function arrive(link) {
  setPresenting(link.presenting);
  desk.tell(troubleWith(link));
  show();
}

addEventListener("popstate", async () => {
  const isCurrent = journal.reset();
  const link = await readLink(location.hash.slice(1), sheets);
  if (!isCurrent()) return;
  open(withAnswers(link.page));
  arrive(link);
  savePage(desk.page);
});
unfold.addEventListener("click", () => {
  unfold.ariaExpanded = String(unfold.ariaExpanded !== "true");
});
hide.addEventListener("change", () => desk.hide(hide.checked));
present.addEventListener("click", () => {
  setPresenting(!isPresenting());
  changed();
});
addEventListener("paste", ({ target, clipboardData }) => {
  if (clipboardData && !(target instanceof Element && target.closest("dialog, input:not([type])")))
    desk.receive(clipboardData);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const isTextInDialog =
    document.querySelector("dialog[open]") && !event.dataTransfer?.files.length;
  if (isTextInDialog) return;
  event.preventDefault();
  if (event.dataTransfer) desk.receive(event.dataTransfer);
});

desk.onChange = changed;
connectSharing(desk, () => linker()());
arrive(first);
if (resumed) journal.replace(entry());
// A link to a plain example, as a lesson has, leaves what the user typed on that tab saved.
else if (!desk.page.example) savePage(desk.page);
