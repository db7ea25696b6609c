/**
 * The work as records: one for each class, drawing and run. An action changes only its own records,
 * so it can be stored, passed to another tab or undone without touching the rest.
 */

import { _ } from "../common/text.js";
import { CLASSES } from "./class-rules.js";
import { currentIn, isKept, MOST_LISTED, newId, noWork } from "./work.js";

/** @import {Entry, UserClass, Work} from "./work.js" */

/**
 * Its key is `class/ID`, `drawing/ID` or `run/ID`.
 * @typedef {{name: string} | {classId: string, levels: Uint8Array} | {entry: Entry}} WorkRecord
 */
/** @typedef {Map<string, WorkRecord>} Records */
/** @typedef {Map<string, WorkRecord | null>} Changes null deletes a record */

/** @type {WeakMap<Uint8Array, string>} A drawing is never changed, so its array stands for it. */
const drawingIds = new WeakMap();

/** @param {string} key */
export const idIn = (key) => key.slice(key.indexOf("/") + 1);

/** @param {string} key */
export const isRunKey = (key) => key.startsWith("run/");

/**
 * @param {Work} work
 * @returns {Records}
 */
export function recordsOf({ classes, entries }) {
  /** @type {Records} */
  const records = new Map();
  for (const { id, name, drawings } of classes) {
    records.set(`class/${id}`, { name });
    for (const levels of drawings) {
      if (!drawingIds.has(levels)) drawingIds.set(levels, newId());
      records.set(`drawing/${drawingIds.get(levels)}`, { classId: id, levels });
    }
  }
  for (const entry of entries.filter(isKept)) records.set(`run/${entry.id}`, { entry });
  return records;
}

/**
 * What can differ between two records of one key. A run's weights follow from its steps.
 * @param {WorkRecord | null | undefined} record
 */
function stateOf(record) {
  if (!record) return null;
  if (!("entry" in record)) return "name" in record ? record.name : record.classId;
  const { steps, hasDiverged, settings, classes } = record.entry.run;
  const names = classes.map(({ name }) => name);
  return JSON.stringify([steps, hasDiverged, settings.length, names, record.entry.classic]);
}

/** @type {(a: WorkRecord | null | undefined, b: WorkRecord | null | undefined) => boolean} */
export const isSame = (a, b) => stateOf(a) === stateOf(b);

/** @type {(before: Records, after: Records) => Changes} */
export function changesBetween(before, after) {
  const keys = [...new Set([...before.keys(), ...after.keys()])];
  const changed = keys.filter((key) => !isSame(before.get(key), after.get(key)));
  return new Map(changed.map((key) => [key, after.get(key) ?? null]));
}

/**
 * The same run stays current, if it is still there.
 * @type {(work: Work, changes: Changes) => Work}
 */
export function withChanges(work, changes) {
  const records = recordsOf(work);
  for (const [key, record] of changes) {
    if (record) records.set(key, record);
    else records.delete(key);
  }
  const sorted = new Map([...records].sort(([a], [b]) => (a < b ? -1 : 1)));
  const kept = [...sorted.values()].flatMap((record) => ("entry" in record ? [record.entry] : []));
  const previews = work.entries.filter((entry) => !isKept(entry));
  const entries = numbered([...kept.sort((a, b) => a.number - b.number), ...previews]);
  return {
    settings: work.settings,
    classes: [...changes.keys()].every(isRunKey) ? work.classes : classesIn(sorted),
    entries,
    current: entries.find(({ id }) => id === currentIn(work)?.id)?.number ?? null,
  };
}

/**
 * Two tabs may have given out one number at the same moment.
 * @param {Entry[]} entries
 */
function numbered(entries) {
  let last = -1;
  return entries.map((entry) => {
    last = Math.max(entry.number, last + 1);
    return last === entry.number ? entry : { ...entry, number: last };
  });
}

/**
 * Two tabs may at the same moment have chosen one name, removed all classes but one, or removed a
 * class and drawn for it.
 * @param {Records} records in the order of their keys
 * @returns {UserClass[]}
 */
function classesIn(records) {
  /** @type {Map<string, UserClass>} */
  const classes = new Map();
  /** @type {(id: string, wanted: string) => void} */
  const add = (id, wanted) => {
    const taken = [...classes.values()].map(({ name }) => name);
    const stem = [...wanted].slice(0, CLASSES.letters - 4).join("");
    let name = wanted;
    for (let count = 2; taken.includes(name); count++) name = `${stem} ${count}`;
    classes.set(id, { id, name, drawings: [] });
  };
  for (const [key, record] of records) {
    if ("name" in record) add(idIn(key), record.name);
    if (!("levels" in record)) continue;
    const { classId, levels } = record;
    if (!classes.has(classId)) add(classId, _("class %(label)s", { label: classes.size + 1 }));
    classes.get(classId)?.drawings.push(levels);
    drawingIds.set(levels, idIn(key));
  }
  for (const { id, name } of noWork().classes)
    if (classes.size < CLASSES.least && !classes.has(id)) add(id, name);
  return [...classes.values()];
}

/**
 * Several tabs together may have made more than a page takes. The newest is left out, and stays
 * stored until there is room.
 * @param {Work} work
 * @returns {Work}
 */
export function withinLimits(work) {
  const fits =
    work.classes.length <= CLASSES.most &&
    work.classes.every(({ drawings }) => drawings.length <= CLASSES.drawings);
  const classes = work.classes
    .slice(0, CLASSES.most)
    .map((one) => ({ ...one, drawings: one.drawings.slice(0, CLASSES.drawings) }));
  const entries = work.entries.filter((entry, i) => i < MOST_LISTED || !isKept(entry));
  return { ...work, classes: fits ? work.classes : classes, entries };
}
