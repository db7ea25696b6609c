/** What the page was told about where its numbers can come from. */

import { embedded } from "../common/dom.ts";
import type { DataFile } from "../common/http.ts";
import type { Sample } from "./types.ts";

interface Site {
  /** Those that the page can run, by model and training step. The last step is named "". */
  networks?: Record<string, Record<string, DataFile>>;
  digits: DataFile;
  /** On the pages that train. */
  training: DataFile;
  /** On the Train page, and where its network is explored. */
  fashion: Record<"training" | "heldOut", DataFile>;
  /** Where the model was trained in the page, the one whose samples it uses. */
  baseModel?: string;
  /** The user's own pictures, which only the server has. */
  data?: OwnData;
  /** Of the pixels of a user's own model. */
  ranges?: Ranges;
  /** Of a user's run, which may grow: the step that the model had when the page was made. */
  run?: { step: number | null };
  /** Only in an export. */
  exported?: Exported;
}

/** The ids of its samples are its `origin` and an index, as in data-7. */
export type OwnData = { origin: NonNullable<Sample["origin"]>; count: number };

export interface Exported {
  /** Where its data lies. */
  folder: string;
  /** By id, those that have files of their own there. */
  samples: Record<string, string>;
  /** By model, the samples that excite each filter most. */
  patches: Record<string, DataFile>;
}

export interface Ranges {
  /** The model's own, if that has a name. */
  usual: string | null;
  others: string[];
  /** Of the choice in the tab's work, which must not pass to another model. */
  key: string;
}

export const site: Site = globalThis.document ? embedded("config") : {};

/** Of a trained network that the server lists for this page. */
export const networkFileOf = (model: string) => site.networks?.[model][""] as DataFile;
