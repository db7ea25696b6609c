/** What the user has made on the Train page: classes, their drawings, runs, and photos. */

import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { type Album, noAlbum } from "../transfer/album.ts";
import type { OwnClass } from "./examples.ts";
import type { Run } from "./run.ts";
import { type Settings, USUAL } from "./settings.ts";
import type { Evaluation, Shown } from "./train.ts";

export type UserClass = OwnClass & { id: string };
/**
 * A run, with its latest batch and evaluation. `id` is the same in every tab, and `number` is what
 * the list shows. `isShown` is about the charts.
 */
export type Entry = {
  id: string;
  number: number;
  run: Run;
  isShown: boolean;
  /** The id of the ready experiment that it is part of. Stored runs and links have this name. */
  classic?: string;
  batch?: Shown[];
  evaluation?: Evaluation;
};

/**
 * It is never changed, only replaced. `current` is the number of the run that the settings describe.
 */
export type Work = {
  settings: Settings;
  classes: UserClass[];
  album: Album;
  entries: Entry[];
  current: number | null;
};

/** No run trains while the list is longer than this. */
export const MOST_RUNS = 24;
/** A ready experiment or a file may make the list this long. */
export const MOST_LISTED = 2 * MOST_RUNS;

export const tooManyRuns = () =>
  new Refusal(
    _("This page keeps %(most)s runs at most. Remove one from the list first.", {
      most: MOST_RUNS,
    }),
  );

let latest = 0;

/** Ids sort in the order in which they were made, and two tabs never make the same one. */
export function newId() {
  latest = Math.max(Date.now(), latest + 1);
  return `${latest} ${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
}

/** The first classes have the same ids in every tab. */
export const noWork = (): Work => ({
  settings: USUAL,
  classes: [_("circle"), _("cross")].map((name, i) => ({ id: `0 ${i}`, name, drawings: [] })),
  album: noAlbum(),
  entries: [],
  current: null,
});

/**
 * A run that has not begun is only a preview of the settings, unless a ready experiment is waiting for it.
 */
export const isKept = ({ run, classic }: Entry) => run.steps > 0 || run.hasDiverged || !!classic;

export const currentIn = ({ entries, current }: Pick<Work, "entries" | "current">) =>
  entries.find(({ number }) => number === current);

export const nextNumber = (entries: Entry[]) =>
  Math.max(0, ...entries.map(({ number }) => number)) + 1;

export const hasDrawings = (classes: OwnClass[]) => classes.some(({ drawings }) => drawings.length);
