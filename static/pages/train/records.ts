/**
 * The work as records: one for each class, drawing and run. An action changes only its own records,
 * so it can be stored, passed to another tab or undone without touching the rest.
 */

import { _ } from "../../common/text.ts";
import {
  currentIn,
  type Entry,
  isKept,
  MOST_LISTED,
  newId,
  noWork,
  type UserClass,
  type Work,
} from "../../engine/training/work.ts";
import { CLASSES } from "./class-rules.ts";

/** Its key is `class/ID`, `drawing/ID` or `run/ID`. */
export type WorkRecord =
  { name: string } | { classId: string; levels: Uint8Array } | { entry: Entry };
export type Records = Map<string, WorkRecord>;
/** Null deletes a record. */
export type Changes = Map<string, WorkRecord | null>;

/** A drawing is never changed, so its array stands for it. */
const drawingIds: WeakMap<Uint8Array, string> = new WeakMap();

export const idIn = (key: string) => key.slice(key.indexOf("/") + 1);

export const isRunKey = (key: string) => key.startsWith("run/");

export function recordsOf({ classes, entries }: Work): Records {
  const records: Records = new Map();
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

/** What can differ between two records of one key. A run's weights follow from its steps. */
function stateOf(record: WorkRecord | null | undefined) {
  if (!record) return null;
  if (!("entry" in record)) return "name" in record ? record.name : record.classId;
  const { steps, hasDiverged, settings, classes } = record.entry.run;
  const names = classes.map(({ name }) => name);
  return JSON.stringify([steps, hasDiverged, settings.length, names, record.entry.classic]);
}

export const isSame = (
  a: WorkRecord | null | undefined,
  b: WorkRecord | null | undefined,
): boolean => stateOf(a) === stateOf(b);

export function changesBetween(before: Records, after: Records): Changes {
  const keys = [...new Set([...before.keys(), ...after.keys()])];
  const changed = keys.filter((key) => !isSame(before.get(key), after.get(key)));
  return new Map(changed.map((key) => [key, after.get(key) ?? null]));
}

/** The same run stays current, if it is still there. */
export function withChanges(work: Work, changes: Changes): Work {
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

/** Two tabs may have given out one number at the same moment. */
function numbered(entries: Entry[]) {
  let last = -1;
  return entries.map((entry) => {
    last = Math.max(entry.number, last + 1);
    return last === entry.number ? entry : { ...entry, number: last };
  });
}

/**
 * Two tabs may at the same moment have chosen one name, removed all classes but one, or removed a
 * class and drawn for it.
 * @param records in the order of their keys
 */
function classesIn(records: Records): UserClass[] {
  const classes: Map<string, UserClass> = new Map();
  const add = (id: string, wanted: string) => {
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
 */
export function withinLimits(work: Work): Work {
  const fits =
    work.classes.length <= CLASSES.most &&
    work.classes.every(({ drawings }) => drawings.length <= CLASSES.drawings);
  const classes = work.classes
    .slice(0, CLASSES.most)
    .map((one) => ({ ...one, drawings: one.drawings.slice(0, CLASSES.drawings) }));
  const entries = work.entries.filter((entry, i) => i < MOST_LISTED || !isKept(entry));
  return { ...work, classes: fits ? work.classes : classes, entries };
}
