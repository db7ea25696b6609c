/** The units that dropout has switched off for one example. */

import { html, svg } from "lit";
import { largest } from "../common/arrays.ts";
import { _ } from "../common/text.ts";
import type { Dropped } from "../engine/training/train.ts";
import type { Entry } from "../engine/training/work.ts";

const MOST_UNITS = 64;
const COLUMNS = 16;

/**
 * For the first example of a run's latest batch.
 * @param most of the layers, counted from the last
 */
export function droppedUnits({ run, batch }: Pick<Entry, "run" | "batch">, most = Infinity) {
  const layers = batch?.[0].dropped?.slice(-most) ?? [];
  if (!layers.length)
    return html`<div class="dropped-units"><p class="note">${whyNone(run.settings.dropout, !!batch)}</p></div>`;
  const isCut = layers.some(({ mask }) => mask.length > MOST_UNITS);
  return html`<div class="dropped-units">
    ${layers.map(layerOf)}
    <p class="note">${_("A cross is a dropped unit. The stronger a dot, the more active its unit.")}
      ${isCut ? _("Only a layer’s first %(count)s units are drawn.", { count: MOST_UNITS }) : null}</p>
  </div>`;
}

function whyNone(dropout: number, hasBatch: boolean) {
  if (!dropout) return _("This run has no dropout, so every unit takes part.");
  return hasBatch
    ? _("Dropout needs a dense layer that has another learned layer before it.")
    : _("The dropped units appear with the next batch.");
}

function layerOf({ name, values, mask }: Dropped) {
  const sizes = [...values.subarray(0, MOST_UNITS)].map(Math.abs);
  const peak = largest(sizes) || 1;
  const units = sizes.map((size, i) => {
    const x = i % COLUMNS;
    const y = Math.floor(i / COLUMNS);
    return mask[i]
      ? svg`<circle cx=${x + 0.5} cy=${y + 0.5} r="0.38" fill-opacity=${size / peak} />`
      : svg`<path d="M${x + 0.28} ${y + 0.28}l.44 .44m0-.44l-.44 .44" />`;
  });
  const facts = {
    layer: name.split(".")[0],
    dropped: mask.filter((kept) => !kept).length,
    count: mask.length,
  };
  return html`<figure>
    <svg aria-hidden="true" viewBox="0 0 ${COLUMNS} ${Math.ceil(sizes.length / COLUMNS)}">${units}</svg>
    <figcaption>${_("Before %(layer)s: %(dropped)s of %(count)s dropped", facts)}</figcaption>
  </figure>`;
}
