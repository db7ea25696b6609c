/** What a run looks like just now: its first filters, their maps of the pad, and its latest batch. */

import { html } from "lit";
import { sizeOf, type Tensor } from "../../common/arrays.ts";
import { limitOf } from "../../common/colours.ts";
import { peakOfMaps } from "../../common/outliers.ts";
import { signedScale } from "../../common/palette.ts";
import { _ } from "../../common/text.ts";
import { legend } from "../../components/legend.ts";
import { painted, pictureOf } from "../../components/paint.ts";
import { tiles } from "../../components/tile.ts";
import { type Content, follow } from "../../components/view.ts";
import { type Network, weightsOf } from "../../engine/network/network.ts";
import { channelsOf } from "../../engine/network/working.ts";
import { hasFilters } from "../../engine/training/build.ts";
import type { Shown } from "../../engine/training/train.ts";

const MOST = { filters: 8, examples: 32 };
const SIDE = 64;
/** Of the maps' scale, so that noise stays faint. */
const LEAST_LIMIT = 0.5;

/** A row of the figure. */
export const row = (className: string, label: Content, content: Content) =>
  html`<section class="figure-row ${className}"><header>${label}</header>${content}</section>`;

/** @param maps a view of its own, since the pad changes far more often than the network */
export function firstLayer(network: Network | null, maps: () => Content) {
  const layer = firstLearned(network);
  const filters = network && layer && filtersOf(network, layer.name);
  const shade = filters && { scale: signedScale(), limit: limitOf(filters.values) };
  const strip = (id: string, title: string, note: Content, content: unknown) =>
    row(
      "first-layer",
      html`<h2 id="${id}-title">${title}</h2>${note}`,
      html`<div id=${id} class="strip" role="img" aria-labelledby="${id}-title">${content}</div>`,
    );
  return [
    strip(
      "kernels",
      layer?.shape.length === 1 ? _("Some units’ weights") : _("Its filters"),
      html`<span class="note">${layer?.name}</span>${shade && legend(shade)}`,
      filters && shade && tiles(filters, shade, SIDE),
    ),
    !layer || hasMaps(layer)
      ? strip(
          "maps",
          _("What they find"),
          html`<span class="note">${_("on the pad")}</span>`,
          follow(maps),
        )
      : null,
  ];
}

/** @param output the first learned layer's */
export function mapsOf(output: Tensor | undefined) {
  if (!output || !hasMaps(output)) return null;
  const own = channelsOf(output, 0, MOST.filters);
  const limit = limitOf([peakOfMaps(own.values, own.shape[0], LEAST_LIMIT)], LEAST_LIMIT);
  return tiles(own, { scale: signedScale(), limit }, SIDE);
}

const hasMaps = ({ shape }: { shape: number[] }) => shape.length > 2 && sizeOf(shape.slice(1)) > 1;

function filtersOf(network: Network, name: string) {
  const { values, shape } = channelsOf(weightsOf(network, name).weight as Tensor, 0, MOST.filters);
  if (shape.length > 2) return { values, shape };
  // A dense unit's weights are folded back into a picture, as near square as they allow.
  const side = 2 ** Math.floor(Math.log2(shape[1]) / 2);
  const columns = shape[1] % side ? shape[1] : side;
  return { values, shape: [shape[0], shape[1] / columns, columns] };
}

/** The examples are as the first learned layer gets them, which may be shuffled. */
export function latestBatch(network: Network, batch: Shown[]) {
  const { order } = network.layers[1];
  const examples = batch.slice(0, MOST.examples).map(({ input, isRight }) => {
    const seen = order
      ? { ...input, values: Float32Array.from(order, (at) => input.values[at]) }
      : input;
    return html`<canvas class=${isRight ? "tile" : "tile missed"} ${painted(pictureOf(seen))}></canvas>`;
  });
  return html`<section>
    <h2 id="batch-title">${_("This batch")}</h2>
    <p class="note">${_("Outlined: misread")}</p>
    <div id="batch" class="batch" role="img" aria-labelledby="batch-title">${examples}</div>
  </section>`;
}

export const firstLearned = (network: Network | null) => network?.layers.find(hasFilters);
