/** What the user's own classes may be. Typed names and opened files answer to the same rules. */

import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { type PhotoClass, requireRoom } from "../../engine/transfer/album.ts";

export const CLASSES = { least: 2, most: 10, drawings: 100, letters: 24 };

export function requireClasses<T extends { name: string; drawings?: Uint8Array[] }>(classes: T[]) {
  const names = classes.map(({ name }) => name);
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (classes.length < CLASSES.least || classes.length > CLASSES.most)
    throw new Refusal(_("There may be %(least)s to %(most)s classes.", CLASSES));
  if (names.some((name) => !name.trim() || [...name].length > CLASSES.letters))
    throw new Refusal(_("A class needs a name of 1 to %(letters)s characters.", CLASSES));
  if (twice) throw new Refusal(_("Two classes cannot both be called “%(name)s”.", { name: twice }));
  if (classes.some(({ drawings = [] }) => drawings.length > CLASSES.drawings))
    throw new Refusal(_("A class may have %(drawings)s drawings at most.", CLASSES));
  return classes;
}

export function requirePhotoClasses(classes: PhotoClass[]) {
  requireRoom(classes.map(({ photos }) => photos.length));
  return requireClasses(classes);
}
