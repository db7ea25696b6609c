/** Leaving for Explore with a trained network. */

import { find } from "../../common/dom.ts";
import { keptNameOf } from "../../engine/training/exploring.ts";
import { keepFile } from "../../state/uploads.ts";
import { save } from "../../state/work.ts";
import { refused } from "./autosave.ts";

/** @param model the id that the network has there */
export async function handToExplore(model: string, file: Blob) {
  if (!(await keepFile(keptNameOf(model), file))) throw refused();
  // Edits and steps were made to another network.
  for (const key of ["edits", "steps", "resting steps", "aside"]) save(`${key} ${model}`, null);
  find(`a[data-model="${model}"]`, HTMLElement).click();
}
