/** The fragment of a playground link, written and read back. */

import { Fields, writeFields } from "../common/fragment.js";
import { pack, unpack } from "../common/packing.js";

/** @import {Cell, Example, Tab} from "./types.js" */

/** Links of a version that has been released must go on opening. */
const VERSION = 1;
const MOST_BYTES = 1_000_000;

/** @typedef {Record<string, Record<string, string>>} Answers by grid, and then by "row,column" */

/**
 * What one tab shows.
 * @typedef {object} Page
 * @property {string} tab
 * @property {any} doc
 * @property {string | null} example null once it has been edited
 * @property {Cell} cell
 * @property {boolean} isHidden whether the answers are
 * @property {string | null} origin the layer and map on the Explore page that it came from
 * @property {Answers} answers what has been typed in hidden outputs; a link does not carry them
 * @property {boolean} [isLinked] whether a link has brought the problem, and the user has not changed it
 */

/**
 * @param {string} tab
 * @param {Example<any>} example
 * @returns {Page}
 */
export function pageOf(tab, { id, doc, cell = [0, 0, 0] }) {
  return { tab, doc, example: id, cell, isHidden: false, origin: null, answers: {} };
}

/**
 * @param {Page} page
 * @param {{presenting: boolean, isPlainExample: boolean}} about
 * @returns {Promise<string>}
 */
export async function writeLink(page, { presenting, isPlainExample }) {
  const fields = {
    tab: page.tab,
    example: page.example,
    from: page.origin,
    cell: page.cell.join(),
    hide: page.isHidden && "1",
    present: presenting && "1",
    state: !isPlainExample && (await pack(page.doc)),
  };
  return writeFields(fields, VERSION);
}

/**
 * Keeps every part that is sound.
 * @param {string} fragment
 * @param {Map<string, Tab<any>>} tabs
 * @returns {Promise<{page: Page, presenting: boolean, names: {tab: boolean, problem: boolean}, isNewer: boolean, damaged: string[]}>}
 */
export async function readLink(fragment, tabs) {
  const fields = new Fields(fragment, VERSION);
  const names = {
    tab: !!fields.peek("tab"),
    problem: !!(fields.peek("example") || fields.peek("state")),
  };
  const tab = fields.choice("tab", [...tabs.keys()]) ?? [...tabs.keys()][0];
  const { examples, check } = /** @type {Tab<any>} */ (tabs.get(tab));
  const example = fields.take("example", (text) => examples.find(({ id }) => id === text));
  const page = pageOf(tab, example ?? examples[0]);
  const unpacked = await unpack(fields.peek("state"), MOST_BYTES)
    .then((doc) => {
      check(doc);
      return doc;
    })
    .catch(() => null);
  const doc = fields.take("state", () => unpacked);
  if (doc) Object.assign(page, { doc, example: example?.id ?? null });
  const origin = fields.take("from", (text) => text.match(/^[^\s,]{1,80},\d{1,6}$/)?.[0]);
  const cell = fields.take("cell", (text) => text.match(/^(\d{1,6}),(\d{1,6}),(\d{1,6})$/));
  if (cell) page.cell = /** @type {Cell} */ (cell.slice(1).map(Number));
  page.origin = doc && origin;
  page.isHidden = !!fields.choice("hide", ["1"]);
  const presenting = !!fields.choice("present", ["1"]);
  return { page, presenting, names, ...fields.health };
}
