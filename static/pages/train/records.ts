/**
 * The work as records: one for each class, drawing, photo and run. An action changes only its own records,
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
import { type Album, MOST_PHOTOS, type Photo, photosIn } from "../../engine/transfer/album.ts";
import { CLASSES } from "./class-rules.ts";

/** Its key is `class/ID` or `photo-class/ID`, `drawing/ID`, `run/ID`, `photo/ID`, or `DELETIONS`. */
export type WorkRecord =
  | { name: string }
  | { classId: string; levels: Uint8Array }
  | { entry: Entry }
  | (Omit<Photo, "id"> & { classId: string; deletions: number })
  | { deletions: number };
export type Records = Map<string, WorkRecord>;
/** Null deletes a record. */
export type Changes = Map<string, WorkRecord | null>;

/** A drawing is never changed, so its array stands for it. */
const drawingIds: WeakMap<Uint8Array, string> = new WeakMap();

export const idIn = (key: string) => key.slice(key.indexOf("/") + 1);

export const isRunKey = (key: string) => key.startsWith("run/");

export const isPhotoKey = (key: string) => key.startsWith("photo/");

export const DELETIONS = "photo-deletions";

/** Of the photos, their classes, or the count of their deletions. */
const isAlbumKey = (key: string) => key.startsWith("photo");

export function recordsOf({ classes, album, entries }: Work): Records {
  const records: Records = new Map();
  const { deletions } = album;
  if (deletions) records.set(DELETIONS, { deletions });
  for (const { id: classId, name, photos } of album.classes) {
    records.set(`photo-class/${classId}`, { name });
    for (const { id, ...photo } of photos)
      records.set(`photo/${id}`, { ...photo, classId, deletions });
  }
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
  if ("name" in record) return record.name;
  if (!("entry" in record)) return "classId" in record ? record.classId : record.deletions;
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
  const keys = [...changes.keys()];
  const keepsClasses = keys.every((key) => isRunKey(key) || isAlbumKey(key));
  return {
    settings: work.settings,
    classes: keepsClasses ? work.classes : drawnClassesIn(sorted),
    album: keys.some(isAlbumKey) ? albumIn(sorted, work.album) : work.album,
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

function drawnClassesIn(records: Records): UserClass[] {
  const drawings = [...records].flatMap(([key, record]) =>
    "levels" in record ? [{ ...record, id: idIn(key) }] : [],
  );
  for (const { levels, id } of drawings) drawingIds.set(levels, id);
  return classesIn(records, "class/", drawings, noWork().classes).map(({ own, ...one }) => ({
    ...one,
    drawings: own.map(({ levels }) => levels),
  }));
}

/** The count of deletions never falls, so no undoing and no other tab brings a deleted photo back. */
function albumIn(records: Records, before: Album): Album {
  const counts = [...records.values()].map((one) => ("deletions" in one ? one.deletions : 0));
  const deletions = Math.max(before.deletions, ...counts);
  const photos = [...records].flatMap(([key, record]) =>
    "bytes" in record && record.deletions === deletions ? [{ ...record, id: idIn(key) }] : [],
  );
  const classes = classesIn(records, "photo-class/", photos, noWork().album.classes).map(
    ({ own, ...one }) => ({
      ...one,
      photos: own.map(({ id, burst, bytes }) => ({ id, burst, bytes })),
    }),
  );
  return { classes, deletions };
}

/**
 * Two tabs may at the same moment have chosen one name, removed all classes but one, or removed a
 * class and added to it.
 * @param records in the order of their keys
 * @param prefix of the classes' keys
 * @param first the classes that a new user has
 */
function classesIn<Example extends { classId: string }>(
  records: Records,
  prefix: string,
  examples: Example[],
  first: { id: string; name: string }[],
) {
  const classes: Map<string, { id: string; name: string; own: Example[] }> = new Map();
  const add = (id: string, wanted: string) => {
    const taken = [...classes.values()].map(({ name }) => name);
    const stem = [...wanted].slice(0, CLASSES.letters - 4).join("");
    let name = wanted;
    for (let count = 2; taken.includes(name); count++) name = `${stem} ${count}`;
    classes.set(id, { id, name, own: [] });
  };
  for (const [key, record] of records)
    if (key.startsWith(prefix) && "name" in record) add(idIn(key), record.name);
  for (const example of examples) {
    const { classId } = example;
    if (!classes.has(classId)) add(classId, _("class %(label)s", { label: classes.size + 1 }));
    classes.get(classId)?.own.push(example);
  }
  for (const { id, name } of first)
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
  const album = albumWithinLimits(work.album);
  return { ...work, classes: fits ? work.classes : classes, album, entries };
}

function albumWithinLimits(album: Album): Album {
  let room = MOST_PHOTOS.all;
  const classes = album.classes.slice(0, CLASSES.most).map((one) => {
    const photos = one.photos.slice(0, Math.min(room, MOST_PHOTOS.each));
    room -= photos.length;
    return { ...one, photos };
  });
  const fits =
    classes.length === album.classes.length &&
    photosIn(classes).length === photosIn(album.classes).length;
  return fits ? album : { ...album, classes };
}
