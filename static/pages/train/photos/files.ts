/** Photos that come as files: chosen, or dropped with their folders. */

import { Refusal, reasonFor } from "../../../common/errors.ts";
import { _ } from "../../../common/text.ts";
import { inWorker } from "../../../engine/jobs.ts";
import { newId } from "../../../engine/training/work.ts";
import {
  MOST_PHOTOS,
  noAlbum,
  type Photo,
  type PhotoClass,
  tooManyPhotos,
} from "../../../engine/transfer/album.ts";
import { requirePhotoClasses } from "../class-rules.ts";

/** `folder` is the name of the one that holds it, if it came in one. */
export type Found = { file: File; folder: string };
/** For the class of that name. */
export type Addition = { name: string; photo: Photo };

/** A folder may also hold files that are no photos. */
const MOST_FILES = 2 * MOST_PHOTOS.all;
const MOST_NAMED = 5;

const isHidden = (name: string) => /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/.test(name);

export function chosenFiles(files: File[]): Found[] {
  const found = files.flatMap((file) => {
    const parts = (file.webkitRelativePath || file.name).split("/");
    return parts.some(isHidden) ? [] : [{ file, folder: parts.at(-2) ?? "" }];
  });
  if (found.length > MOST_FILES) throw tooManyPhotos();
  return found;
}

/** It must be called during the event, after which a browser withdraws what was dropped. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<Found[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenFiles([...files]);
  const found: Found[] = [];
  let visited = 0;
  const visit = async (entry: FileSystemEntry, folder: string) => {
    if (isHidden(entry.name)) return;
    if (++visited > MOST_FILES) throw tooManyPhotos();
    if (entry.isFile) {
      const file = await new Promise<File>((resolve) =>
        // One that cannot be read is named later, as an empty file is.
        (entry as FileSystemFileEntry).file(resolve, () => resolve(new File([], entry.name))),
      );
      return void found.push({ file, folder });
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (;;) {
      const some = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
      if (!some.length) return;
      for (const one of some) await visit(one, entry.name);
    }
  };
  for (const entry of entries) await visit(entry, "");
  return found;
}

/** A new name makes a new class, in the place of a first class that was never used. */
export function withPhotos(classes: PhotoClass[], additions: Addition[]): PhotoClass[] {
  const names = new Set(additions.map(({ name }) => name));
  const isUnused = ({ name, photos }: PhotoClass) =>
    !photos.length && !names.has(name) && noAlbum().classes.some((first) => first.name === name);
  const all = [...classes];
  for (const name of names) {
    const added = additions.filter((one) => one.name === name).map(({ photo }) => photo);
    const same = all.findIndex((one) => one.name === name);
    const at = same < 0 ? all.findIndex(isUnused) : same;
    if (at < 0) all.push({ id: newId(), name, photos: added });
    else all[at] = { ...all[at], name, photos: [...all[at].photos, ...added] };
  }
  return all;
}

/**
 * Each file is a burst of its own. Too many are refused before any is read.
 * @param found each for the class that its `folder` names
 * @param report is told how many have been read
 * @returns also a sentence about those that were skipped
 */
export async function readPhotos(
  classes: PhotoClass[],
  found: Found[],
  report: (count: number) => void,
) {
  const sorted = found
    .map(({ file, folder }) => ({ file, name: folder.normalize().trim() }))
    .sort((a, b) => a.name.localeCompare(b.name) || a.file.name.localeCompare(b.file.name));
  const likely = sorted.filter(({ file, name }) => name && file.type.startsWith("image/"));
  const places = likely.map(({ name }) => ({ name, photo: {} as Photo }));
  requirePhotoClasses(withPhotos(classes, places));
  const additions: Addition[] = [];
  const known = classes.flatMap(({ photos }) => photos.map(({ bytes }) => bytes));
  const skipped: Map<string, string[]> = new Map();
  for (const [count, { file, name }] of sorted.entries()) {
    report(count);
    try {
      if (!name) throw new Refusal(_("A photo needs a class. Drop it on one, or in a folder."));
      const bytes: Photo["bytes"] = await inWorker("storedCopyOf", [file]);
      // Its twin might be held out, and would flatter the accuracy.
      if (
        known.some((own) => own.length === bytes.length && own.every((one, i) => one === bytes[i]))
      )
        throw new Refusal(_("The same photo is here already."));
      known.push(bytes);
      const id = newId();
      additions.push({ name, photo: { id, burst: id, bytes } });
    } catch (error) {
      const reason = reasonFor(error);
      skipped.set(reason, [...(skipped.get(reason) ?? []), file.name]);
    }
  }
  const sentences = [...skipped].map(([reason, all]) => {
    const first = all.slice(0, MOST_NAMED).join(", ");
    const more = all.length - MOST_NAMED;
    const names = more > 0 ? _("%(first)s and %(more)s more", { first, more }) : first;
    return _("Skipped: %(names)s. %(reason)s", { names, reason });
  });
  return { additions, words: sentences.join(" ") };
}
