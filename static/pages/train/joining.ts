/** Adds work that was saved as a whole, in a file or by 0.2.0 in the browser, to the work that is here. */

import {
  currentIn,
  type Entry,
  hasDrawings,
  isKept,
  MOST_LISTED,
  nextNumber,
  noWork,
  tooManyRuns,
  type UserClass,
  type Work,
} from "../../engine/training/work.ts";
import { photosIn } from "../../engine/transfer/album.ts";

/**
 * A file's runs join the list, and take the charts. Its classes replace those that are here, unless
 * that would give up drawings for none. The same goes for its photos.
 */
export function withFile(work: Work, file: Work): Work {
  const runs = joinedRuns(work.entries, file);
  if (runs.entries.length > MOST_LISTED) throw tooManyRuns();
  const keepsClasses = hasDrawings(work.classes) && !hasDrawings(file.classes);
  const { classes } = file.album;
  return {
    ...runs,
    settings: file.settings,
    classes: keepsClasses ? work.classes : file.classes,
    album: photosIn(classes).length ? { ...work.album, classes } : work.album,
  };
}

/** Everything that any of them has, once. The first copy's names, settings and charts win. */
export const withCopies = (work: Work, copies: Work[]): Work =>
  [...copies, copies[0]].reduce(
    (all, copy) => ({
      ...joinedRuns(all.entries, copy),
      settings: copy.settings,
      album: all.album,
      classes: joinedClasses(all.classes, copy.classes),
    }),
    work,
  );

const contentOf = ({ run: { settings, steps, curve, worst, classes } }: Entry) =>
  JSON.stringify([
    settings,
    steps,
    curve,
    worst,
    classes.map((one) => [one.name, one.drawings.join()]),
  ]);

function joinedRuns(own: Entry[], other: Work): Pick<Work, "entries" | "current"> {
  const kept = own.filter(isKept);
  const contents = kept.map(contentOf);
  const entries = kept.map((entry) => ({ ...entry, isShown: false }));
  let current: number | null = null;
  for (const entry of other.entries) {
    const twin = contents.indexOf(contentOf(entry));
    // A ready experiment's findings need exactly one set of its runs.
    const classic = kept.some((one) => one.classic === entry.classic) ? undefined : entry.classic;
    const number = twin < 0 ? Math.max(entry.number, nextNumber(entries)) : kept[twin].number;
    if (twin < 0) entries.push({ ...entry, number, classic });
    else {
      entries[twin] = { ...kept[twin], isShown: entry.isShown };
      contents[twin] = ""; // Reset makes equal runs, and each of them counts.
    }
    if (entry === currentIn(other)) current = number;
  }
  return { entries: entries.filter(isKept), current };
}

function joinedClasses(own: UserClass[], others: UserClass[]): UserClass[] {
  const areUntouched = (classes: UserClass[]) =>
    !hasDrawings(classes) &&
    classes.every(({ name }) => noWork().classes.some((first) => first.name === name));
  if (areUntouched(own)) return others;
  if (areUntouched(others)) return own;
  const known = new Set(own.flatMap(({ drawings }) => drawings.map(String)));
  const classes = new Map(own.map((one) => [one.name, one]));
  for (const other of others) {
    const added = other.drawings.filter((levels) => !known.has(String(levels)));
    // It is here already, though perhaps under another name.
    if (other.drawings.length && !added.length) continue;
    const same = classes.get(other.name) ?? { ...other, drawings: [] };
    classes.set(other.name, { ...same, drawings: [...same.drawings, ...added] });
  }
  return [...classes.values()];
}
