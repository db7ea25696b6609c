/** The records as the browser's database holds them. See docs/reference/formats.md. */

import { sizeOf } from "../common/arrays.js";
import { resultOf, transact } from "../common/database.js";
import { INPUT } from "../engine/training/build.js";
import { damaged, demand, describeRun, entryOf, newer, workIn } from "./file.js";
import { idIn } from "./records.js";
import { checked } from "./settings.js";

/** @import {Changes, Records, WorkRecord} from "./records.js" */
/** @import {Work} from "./work.js" */

/**
 * What a page opens with. Runs are named by their ids.
 * @typedef {{settings: Work["settings"], current?: string, hidden: string[]}} View
 */

/** What a released version has stored must go on opening. */
const VERSION = 1;
const PREFIX = "train/";
const VIEW = "train view";
/** 0.2.0 stored all the work as one file under this key, and each tab's copy under a timed id. */
const SNAPSHOT = "training";

/** @param {WorkRecord} record */
function encoded(record) {
  if (!("entry" in record)) return { version: VERSION, ...record };
  const arrays = new Map();
  return { version: VERSION, run: describeRun(record.entry, arrays), arrays };
}

/** @type {(key: string, stored: any) => WorkRecord} */
function decoded(key, { version, name, classId, levels, run, arrays }) {
  demand(version === VERSION);
  if (run) return { entry: { ...entryOf(run, arrays), id: idIn(key) } };
  if (typeof name === "string") return { name };
  demand(typeof classId === "string" && levels.length === sizeOf(INPUT));
  return { classId, levels };
}

/**
 * A record that cannot be read is left as it is, and `problem` says why.
 * @param {string[]} [keys] by default, all
 * @returns {Promise<{records: Records, problem?: Error}>}
 */
export async function readRecords(keys) {
  const found = await transact(async (store) => {
    const all = IDBKeyRange.bound(PREFIX, `${PREFIX}\uffff`);
    const wanted =
      keys ??
      (await resultOf(store.getAllKeys(all))).map((key) => String(key).slice(PREFIX.length));
    return Promise.all(
      wanted.map(async (key) => ({ key, stored: await resultOf(store.get(PREFIX + key)) })),
    );
  });
  const records = new Map();
  let problem;
  for (const { key, stored } of found) {
    try {
      if (stored) records.set(key, decoded(key, stored));
    } catch {
      problem = stored.version > VERSION ? newer() : damaged();
    }
  }
  return { records, problem };
}

/** @type {(store: IDBObjectStore, changes: Changes) => Promise<void>} */
async function apply(store, changes) {
  for (const [key, record] of changes) {
    if (record && "entry" in record) {
      // Two tabs that train one run take the same steps, so the one that is ahead has it all.
      const stored = await resultOf(store.get(PREFIX + key));
      if (stored?.run?.steps > record.entry.run.steps) continue;
    }
    if (record) store.put(encoded(record), PREFIX + key);
    else store.delete(PREFIX + key);
  }
}

/** @param {Changes} changes */
export const writeRecords = (changes) => transact((store) => apply(store, changes));

/** @returns {Promise<View | null>} */
export const readView = () =>
  transact((store) => resultOf(store.get(VIEW)))
    .then(({ version, settings, current, hidden }) =>
      version === VERSION ? { settings: checked(settings), current, hidden: [...hidden] } : null,
    )
    .catch(() => null);

/** @type {(store: IDBObjectStore, view: View) => unknown} */
const putView = (store, view) => store.put({ version: VERSION, ...view }, VIEW);

/** @param {View} view */
export const writeView = (view) => transact(async (store) => putView(store, view));

/**
 * The copies of the whole work that 0.2.0 has left, by key. The latest comes first.
 * @returns {Promise<{copies: Map<IDBValidKey, Work>, problem?: unknown}>}
 */
export async function readSnapshots() {
  const files = await transact(async (store) => {
    if (!(await resultOf(store.count(SNAPSHOT)))) return [];
    const timed = await resultOf(store.getAllKeys(IDBKeyRange.bound("0", ":")));
    return Promise.all(
      [SNAPSHOT, ...timed.reverse()].map(async (key) => ({
        key,
        file: await resultOf(store.get(key)),
      })),
    );
  });
  const copies = new Map();
  let problem;
  for (const { key, file } of files) {
    try {
      copies.set(key, workIn(await file.arrayBuffer()));
    } catch (error) {
      if (key === SNAPSHOT) problem = error; // The other timed files are uploads and networks.
    }
  }
  return { copies, problem };
}

/**
 * The copies go only if their records are stored, and only one tab stores those.
 * @param {IDBValidKey[]} keys of the copies
 * @param {Changes} changes
 * @param {View} view
 * @returns {Promise<boolean>}
 */
export const replaceSnapshots = (keys, changes, view) =>
  transact(async (store) => {
    if (await resultOf(store.count(keys[0]))) {
      await apply(store, changes);
      putView(store, view);
      for (const key of keys) store.delete(key);
    }
    return true;
  });
