/** What a run looks like just now: its first filters, their maps of the pad, and its latest batch. */

import { sizeOf, type Tensor } from "../../common/arrays.ts";
import { limitOf, paintPicture } from "../../common/colours.ts";
import { find, make, setText } from "../../common/dom.ts";
import { signedScale } from "../../common/palette.ts";
import { _ } from "../../common/text.ts";
import { Legend } from "../../components/legend.ts";
import { tilesOf } from "../../components/tiles.ts";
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

export class Pictures {
  #kernels = find("#kernels", HTMLElement);
  #maps = find("#maps", HTMLElement);
  #batch = find("#batch", HTMLElement);
  #title = find("#filters-title", HTMLElement);
  #legend = new Legend("");

  constructor() {
    this.#title.after(this.#legend.element);
  }

  showRun(network: Network | null, batch: Shown[]) {
    const layer = firstLearned(network);
    this.#legend.element.hidden = !layer;
    if (!network || !layer) {
      for (const part of [this.#kernels, this.#maps, this.#batch]) part.replaceChildren();
      return;
    }
    const { values, shape } = channelsOf(
      weightsOf(network, layer.name).weight as Tensor,
      0,
      MOST.filters,
    );
    // A dense unit's weights are folded back into a picture, as near square as they allow.
    const side = 2 ** Math.floor(Math.log2(shape[1]) / 2);
    const columns = shape[1] % side ? shape[1] : side;
    const kernels = {
      values,
      shape: shape.length > 2 ? shape : [shape[0], shape[1] / columns, columns],
    };
    const shade = { scale: signedScale(), limit: limitOf(values) };
    this.#kernels.replaceChildren(...tilesOf(kernels, shade, SIDE));
    this.#legend.show(shade.scale, shade.limit, "");
    const name = layer.name;
    setText(
      this.#title,
      shape.length > 2
        ? _("%(name)s: filters and maps", { name })
        : _("%(name)s: some units’ weights", { name }),
    );
    const tiles = batch.slice(0, MOST.examples).map(({ input, isRight }) => {
      const seen = network.layers[1].order
        ? outputOf(forward({ ...network, layers: network.layers.slice(0, 2) }, input), "shuffle")
        : input;
      return paintPicture(make("canvas", isRight ? "tile" : "tile missed"), seen);
    });
    this.#batch.replaceChildren(...tiles);
  }

  /** @param run its values for the pad */
  showMaps(network: Network, run: Run) {
    const layer = firstLearned(network);
    if (!layer || layer.shape.length < 3 || sizeOf(layer.shape.slice(1)) === 1)
      return this.#maps.replaceChildren();
    const maps = channelsOf(outputOf(run, layer.name), 0, MOST.filters);
    this.#maps.replaceChildren(
      ...tilesOf(maps, { scale: signedScale(), limit: limitOf(maps.values, 0.5) }, SIDE),
    );
  }
}

const firstLearned = (network: Network | null) =>
  network?.layers.find((layer) => layer.weight_shape);
