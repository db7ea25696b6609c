/** The records as the browser's database holds them. See docs/reference/formats.md. */

import { sizeOf } from "../../common/arrays.ts";
import { INPUT } from "../../engine/training/settings.ts";
import type { Work } from "../../engine/training/work.ts";
import { resultOf, transact } from "../../state/database.ts";
import {
  damaged,
  demand,
  describeRun,
  entryOf,
  isReadable,
  newer,
  settingsOf,
  VERSION,
  workIn,
} from "./file.ts";
import { type Changes, DELETIONS, idIn, type Records, type WorkRecord } from "./records.ts";

/** What a page opens with. Runs are named by their ids. */
export type View = { settings: Work["settings"]; current?: string; hidden: string[] };

const PREFIX = "train/";
const VIEW = "train view";
/** 0.2.0 stored all the work as one file under this key, and each tab's copy under a timed id. */
const SNAPSHOT = "training";

function encoded(record: WorkRecord) {
  if (!("entry" in record)) return { version: VERSION, ...record };
  const arrays = new Map();
  return { version: VERSION, run: describeRun(record.entry, arrays), arrays };
}

function decoded(key: string, stored: any): WorkRecord {
  const { version, name, classId, levels, run, arrays, burst, bytes, deletions } = stored;
  demand(isReadable(version));
  if (run) return { entry: { ...entryOf(run, arrays, version), id: idIn(key) } };
  if (typeof name === "string") return { name };
  if (Number.isSafeInteger(deletions)) {
    if (key === DELETIONS) return { deletions };
    demand(typeof classId === "string" && typeof burst === "string" && bytes instanceof Uint8Array);
    return { classId, burst, bytes, deletions };
  }
  demand(typeof classId === "string" && levels.length === sizeOf(INPUT));
  return { classId, levels };
}

/**
 * A record that cannot be read is left as it is, and `problem` says why.
 * @param keys by default, all
 */
export async function readRecords(keys?: string[]): Promise<{ records: Records; problem?: Error }> {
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
  let problem: Error | undefined;
  for (const { key, stored } of found) {
    try {
      if (stored) records.set(key, decoded(key, stored));
    } catch {
      problem = stored.version > VERSION ? newer() : damaged();
    }
  }
  return { records, problem };
}

async function apply(store: IDBObjectStore, changes: Changes): Promise<void> {
  for (const [key, record] of changes) {
    if (record && "entry" in record) {
      // Two tabs that train one run take the same steps, so the one that is ahead has it all.
      const stored = await resultOf(store.get(PREFIX + key));
      if (stored?.run?.steps > record.entry.run.steps) continue;
    }
    if (record && "deletions" in record) {
      // This tab may not have heard yet that another has deleted all photos.
      const known = (await resultOf(store.get(PREFIX + DELETIONS)))?.deletions ?? 0;
      if (record.deletions < known) continue;
      if (record.deletions > known) {
        store.delete(IDBKeyRange.bound(`${PREFIX}photo/`, `${PREFIX}photo/\uffff`));
        store.put(encoded({ deletions: record.deletions }), PREFIX + DELETIONS);
      }
    }
    if (record) store.put(encoded(record), PREFIX + key);
    else store.delete(PREFIX + key);
  }
}

export const writeRecords = (changes: Changes) => transact((store) => apply(store, changes));

export const readView = (): Promise<View | null> =>
  transact((store) => resultOf(store.get(VIEW)))
    .then(({ version, settings, current, hidden }) => ({
      settings: settingsOf(settings, version),
      current,
      hidden: [...hidden],
    }))
    .catch(() => null);

const putView = (store: IDBObjectStore, view: View): unknown =>
  store.put({ version: VERSION, ...view }, VIEW);

export const writeView = (view: View) => transact(async (store) => putView(store, view));

/** The copies of the whole work that 0.2.0 has left, by key. The latest comes first. */
export async function readSnapshots(): Promise<{
  copies: Map<IDBValidKey, Work>;
  problem?: unknown;
}> {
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
  let problem: unknown;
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
 * @param keys of the copies
 */
export const replaceSnapshots = (
  keys: IDBValidKey[],
  changes: Changes,
  view: View,
): Promise<boolean> =>
  transact(async (store) => {
    if (await resultOf(store.count(keys[0]))) {
      await apply(store, changes);
      putView(store, view);
      for (const key of keys) store.delete(key);
    }
    return true;
  });
