/** Three kernels side by side, each with the map that it makes of one picture. */

import { computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { _, decimal } from "../../../common/text.ts";
import { whenLoaded } from "../../../components/loader.ts";
import {
  greyPlane,
  mapColumn,
  numberedMap,
  oneCell,
  planeOf,
} from "../../../components/map-row.ts";
import { mapView } from "../../../components/map-view.ts";
import { inputOf } from "../../../components/photos.ts";
import { type Doubles, outputOf } from "../../../engine/playground/sliding.ts";
import { watch } from "../../../state/store.ts";
import { toggle } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const KERNELS: [name: string, weights: number[]][] = [
  [_("Vertical edge"), [1, 0, -1, 1, 0, -1, 1, 0, -1]],
  [_("Horizontal edge"), [1, 1, 1, 0, 0, 0, -1, -1, -1]],
  [_("Blur"), Array(9).fill(1 / 9)],
];
/** A photo's edges are softer than ink's, and would be faint on a scale that holds the sharpest. */
const PHOTO_LIMIT = 0.5;

export const kernels: Start = ({ load, subject }) => {
  const photo = toggle(_("Use a photo"));
  const loaded = load(
    () => ({ ...subject().pixels, isPhoto: photo.isOn.value }),
    async ({ shape, values, isPhoto }) => ({
      isPhoto,
      input: isPhoto
        ? await inputOf({ source: "camera", ink: [], colour: false })
        : { shape: shape.slice(1), values: Float64Array.from(values) },
    }),
  );
  // Pointing must not convolve and paint a whole photo again.
  const planes = computed(whenLoaded(loaded, ({ input, isPhoto }) => planesOf(input, isPhoto)));
  const pointed = signal<number[] | null>(null);
  const pointing = { choose: (row: number, column: number) => (pointed.value = [row, column]) };
  watch(
    () => loaded.value,
    () => (pointed.value = null),
  );
  const view = whenLoaded(planes, ({ picture, maps }) => {
    const place = pointed.value;
    const around = (at: number) => [at - 1, at, at + 1];
    const columns = KERNELS.map(([caption, weights], i) => {
      const value = place && maps[i].values[place[0] * picture.columns + place[1]];
      return mapColumn(
        numberedMap(planeOf(weights, 3, 2), { caption }),
        "↓",
        mapView(maps[i], { pointing, marked: place && oneCell(place) }),
        html`<b>${place && decimal(Number(value?.toFixed(9)))}</b>`,
      );
    });
    const source = mapView(picture, {
      caption: _("Picture"),
      pointing,
      marked: place && [around(place[0]), around(place[1])],
    });
    return html`<div class="map-row kernels">${source}${columns}</div>`;
  });
  return { view, controls: [photo] };
};

function planesOf(input: Doubles, isPhoto: boolean) {
  const [, columns] = input.shape;
  const maps = KERNELS.map(([, weights]) => {
    const kernel = { shape: [3, 3], values: Float64Array.from(weights) };
    const { values } = outputOf({ input, kernel, padding: 1 });
    if (!weights.includes(-1)) return greyPlane(values, columns);
    return { ...planeOf(values, columns, 1), ...(isPhoto && { limit: PHOTO_LIMIT }) };
  });
  return { picture: greyPlane(input.values, columns), maps };
}
