/** The user's own photos: their classes, their bursts, and which of them are held out. */

import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";

/** `bytes` is a PNG file of the network's input. The frames of one press share their `burst`. */
export type Photo = { id: string; burst: string; bytes: Uint8Array<ArrayBuffer> };
export type PhotoClass = { id: string; name: string; photos: Photo[] };
/** `deletions` counts how often all photos were deleted. A photo from before that never returns. */
export type Album = { classes: PhotoClass[]; deletions: number };

export const MOST_PHOTOS = { each: 100, all: 500, burst: 20 };

/** The first classes have the same ids in every tab. */
export const noAlbum = (): Album => ({
  classes: [1, 2].map((label) => ({
    id: `0 ${label}`,
    name: _("class %(label)s", { label }),
    photos: [],
  })),
  deletions: 0,
});

export const photosIn = (classes: PhotoClass[]) => classes.flatMap(({ photos }) => photos);

/** @param counts of each class's photos */
export function requireRoom(counts: number[]) {
  const total = counts.reduce((all, count) => all + count, 0);
  if (total <= MOST_PHOTOS.all && counts.every((count) => count <= MOST_PHOTOS.each)) return;
  throw tooManyPhotos();
}

export const tooManyPhotos = () =>
  new Refusal(
    _("That is too many photos. A class may have %(each)s, and all together %(all)s.", MOST_PHOTOS),
  );

export const burstsOf = ({ photos }: PhotoClass): Photo[][] =>
  [...new Set(photos.map(({ burst }) => burst))].map((id) =>
    photos.filter(({ burst }) => burst === id),
  );

/**
 * The second burst of each class, and every fourth after it. Frames of one burst are nearly alike, so
 * they are never parted. Unless every class can be tested, none is.
 */
export function heldOutIn(classes: PhotoClass[]): Set<Photo> {
  const bursts = classes.map(burstsOf);
  if (bursts.some(({ length }) => length < 2)) return new Set();
  return new Set(bursts.flatMap((own) => own.filter((_burst, i) => i % 4 === 1).flat()));
}
