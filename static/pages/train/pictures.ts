/** What a run looks like just now: its first filters, their maps of the pad, and its latest batch. */

import { html } from "lit";
import { sizeOf, type Tensor } from "../../common/arrays.ts";
import { limitOf } from "../../common/colours.ts";
import { signedScale } from "../../common/palette.ts";
import { _ } from "../../common/text.ts";
import { legend } from "../../components/legend.ts";
import { painted, pictureOf } from "../../components/paint.ts";
import { tiles } from "../../components/tile.ts";
import { type Content, follow } from "../../components/view.ts";
import {
  forward,
  type Network,
  outputOf,
  type Run,
  weightsOf,
} from "../../engine/network/network.ts";
import { channelsOf } from "../../engine/network/working.ts";
import type { Shown } from "../../engine/training/train.ts";

const MOST = { filters: 8, examples: 32 };
const SIDE = 64;

/** @param maps a view of its own, since the pad changes far more often than the network */
export function pictures(network: Network | null, batch: Shown[], maps: () => Content) {
  const filters = network && filtersOf(network);
  const shade = filters && { scale: signedScale(), limit: limitOf(filters.values) };
  return html`
    <header><h2 id="filters-title">${filters?.title ?? _("Filters")}</h2>${shade && legend(shade)}</header>
    <div role="img" aria-labelledby="filters-title">
      <div id="kernels" class="strip">${filters && shade && tiles(filters, shade, SIDE)}</div>
      <div id="maps" class="strip">${follow(maps)}</div>
    </div>
    <h2 id="batch-title">${_("This batch")} <span class="note">${_("Outlined: misread")}</span></h2>
    <div id="batch" class="batch" role="img" aria-labelledby="batch-title">${network && examples(network, batch)}</div>`;
}

function filtersOf(network: Network) {
  const name = firstLearned(network)?.name;
  if (!name) return null;
  const { values, shape } = channelsOf(weightsOf(network, name).weight as Tensor, 0, MOST.filters);
  if (shape.length > 2) return { values, shape, title: _("%(name)s: filters and maps", { name }) };
  // A dense unit's weights are folded back into a picture, as near square as they allow.
  const side = 2 ** Math.floor(Math.log2(shape[1]) / 2);
  const columns = shape[1] % side ? shape[1] : side;
  const title = _("%(name)s: some units’ weights", { name });
  return { values, shape: [shape[0], shape[1] / columns, columns], title };
}

export function mapsOf(network: Network | null, pass: Run | undefined) {
  const layer = firstLearned(network);
  if (!pass || !layer || layer.shape.length < 3 || sizeOf(layer.shape.slice(1)) === 1) return null;
  const maps = channelsOf(outputOf(pass, layer.name), 0, MOST.filters);
  return tiles(maps, { scale: signedScale(), limit: limitOf(maps.values, 0.5) }, SIDE);
}

/** As the first learned layer gets them, which may be shuffled. */
function examples(network: Network, batch: Shown[]) {
  const shuffling = { ...network, layers: network.layers.slice(0, 2) };
  return batch.slice(0, MOST.examples).map(({ input, isRight }) => {
    const seen = network.layers[1].order ? outputOf(forward(shuffling, input), "shuffle") : input;
    return html`<canvas class=${isRight ? "tile" : "tile missed"} ${painted(pictureOf(seen))}></canvas>`;
  });
}

const firstLearned = (network: Network | null) =>
  network?.layers.find((layer) => layer.weight_shape);
