/** The first convolutions' kernels and maps, at the step that is chosen. */

import { computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { split, type Tensor } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { find } from "../../../common/dom.ts";
import { peakOfMaps, rangeOf } from "../../../common/outliers.ts";
import { signedScale } from "../../../common/palette.ts";
import { _ } from "../../../common/text.ts";
import { legend } from "../../../components/legend.ts";
import { tiles } from "../../../components/tile.ts";
import { mount } from "../../../components/view.ts";
import type { Layer } from "../../../engine/engine.ts";
import { watch } from "../../../state/store.ts";
import type { Parts, Seen } from "./types.ts";

/** Of a larger layer, a shelf shows only so many filters, and so many kernels of each. */
const MOST = { filters: 16, kernels: 6 };
/** The height of one filter's kernels, one below another, and the side of its map. */
const SIDES = [150, 170];

export class Shelves {
  /** It has no `input` while the step cannot be run. */
  seen = signal<(Seen & { input?: object }) | null>(null);
  #weights = new Map<number | undefined, Tensor[]>();
  #layers;
  #parts;

  constructor(parts: Parts) {
    const shelfOf = ({ name }: Layer) =>
      document.querySelector<HTMLElement>(`.shelf[data-layer="${name}"]`);
    this.#parts = parts;
    this.#layers = parts.graph.layers.filter(shelfOf);
    for (const [i, layer] of this.#layers.entries())
      this.#mount(shelfOf(layer) as HTMLElement, layer, i);
    watch(
      () => parts.subject.value,
      (latest) => (this.seen.value = latest),
    );
  }

  async ask(input: object) {
    const { engine, graph, store } = this.#parts;
    const { step } = store.state;
    const layers =
      this.#layers.map(({ name }) => `${name}:0-${MOST.filters - 1}`).join() ||
      graph.layers[0].name;
    try {
      const [reading, weights] = await Promise.all([
        engine.activations(input, { layers, step }),
        this.weightsAt(step),
      ]);
      return { ...reading, weights };
    } catch (error) {
      // A step that cannot be run, as one of NaN, shows its own filters if it has any, and no maps.
      this.seen.value = { tensors: new Map(), weights: await this.weightsAt(step).catch(() => []) };
      throw error;
    }
  }

  async weightsAt(step?: number) {
    const fetchOf = ({ name }: Layer) =>
      this.#parts.engine.weight(name, undefined, step).then(firstKernels);
    const weights = this.#weights.get(step) ?? (await Promise.all(this.#layers.map(fetchOf)));
    this.#weights.set(step, weights);
    return weights;
  }

  /** Every step shares the colour scales of the last, so what is still small looks it. */
  #mount(shelf: HTMLElement, layer: Layer, place: number) {
    const rows = [
      {
        title: _("filters"),
        peak: () => layer.weight_peak,
        of: (seen: Seen) => seen.weights[place],
      },
      {
        title: _("maps"),
        peak: () => layer.typical_peak,
        of: (seen: Seen) => seen.tensors.get(layer.name),
      },
    ].map((row, i) => () => {
      const tensor = this.seen.value && row.of(this.seen.value);
      if (!tensor?.values.some(Number.isFinite))
        return { content: tensor && html`<p class="note">NaN</p>` };
      const { shape, values } = tensor;
      const limit = limitOf([peakOfMaps(values, shape[0], row.peak())], row.peak());
      const shade = { scale: signedScale(), limit, range: rangeOf(values) };
      const side = SIDES[i] / (shape.length > 3 ? shape[1] : 1);
      return { key: legend(shade, row.title), content: tiles(tensor, shade, side) };
    });
    const [kernels, maps] = rows.map((row) => computed(row));
    mount(find("footer", HTMLElement, shelf), () => [kernels.value.key, maps.value.key]);
    mount(find(".kernels", HTMLElement, shelf), () => kernels.value.content);
    mount(find(".maps", HTMLElement, shelf), () => maps.value.content);
  }
}

function firstKernels({ shape: [filters, kernels, rows, columns], values }: Tensor): Tensor {
  const shape = [Math.min(filters, MOST.filters), Math.min(kernels, MOST.kernels), rows, columns];
  const kept = split(values, filters).slice(0, shape[0]);
  return {
    shape,
    values: Float32Array.from(
      kept.flatMap((one) => [...one.subarray(0, shape[1] * rows * columns)]),
    ),
  };
}
