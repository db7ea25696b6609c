/** Three kernels side by side, each with the map that it makes of one picture. */

import { make, setText } from "../../../common/dom.ts";
import { _, decimal } from "../../../common/text.ts";
import { greyPlane, MapView, operator, planeOf } from "../../../components/map-view.ts";
import { inputOf } from "../../../components/photos.ts";
import { outputOf } from "../../../engine/playground/sliding.ts";
import { toggle } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const KERNELS: [name: string, weights: number[]][] = [
  [_("Vertical edge"), [1, 0, -1, 1, 0, -1, 1, 0, -1]],
  [_("Horizontal edge"), [1, 1, 1, 0, 0, 0, -1, -1, -1]],
  [_("Blur"), Array(9).fill(1 / 9)],
];
/** A photo's edges are softer than ink's, and would be faint on a scale that holds the sharpest. */
const PHOTO_LIMIT = 0.5;

export const kernels: Start = ({ refresh }) => {
  const picture = new MapView(_("Picture"));
  const columns = KERNELS.map(([name, weights]) => ({
    weights,
    kernel: new MapView(name, { numbers: true }),
    map: new MapView(""),
    value: make("b", ""),
  }));
  const photo = toggle(_("Use a photo"), refresh);
  let maps: Float64Array[] = [];
  const point = (row: number, column: number) => {
    picture.mark(...([row, column].map((at) => [at - 1, at, at + 1]) as [number[], number[]]));
    for (const [i, { map, value }] of columns.entries()) {
      map.mark([row], [column]);
      setText(value, decimal(Number(maps[i]?.[row * map.canvas.width + column]?.toFixed(9))));
    }
  };
  for (const view of [picture, ...columns.map(({ map }) => map)]) view.onPoint(point);
  const stacks = columns.map(({ kernel, map, value }) =>
    make("div", "map-column", kernel.element, operator("↓"), map.element, value),
  );
  return {
    element: make("div", "map-row kernels", picture.element, ...stacks),
    controls: [photo.element],
    async show({ pixels }) {
      const isPhoto = photo.box.checked;
      const input = isPhoto
        ? await inputOf({ source: "camera", ink: [], colour: false })
        : { shape: pixels.shape.slice(1), values: Float64Array.from(pixels.values) };
      const width = input.shape[1];
      picture.show(greyPlane(input.values, width)).mark([], []);
      maps = columns.map(({ weights, kernel, map, value }) => {
        const { values } = outputOf({
          input,
          kernel: { shape: [3, 3], values: Float64Array.from(weights) },
          padding: 1,
        });
        const signed = { ...planeOf(values, width, 1), ...(isPhoto && { limit: PHOTO_LIMIT }) };
        kernel.show(planeOf(weights, 3, 2));
        map.show(weights.includes(-1) ? signed : greyPlane(values, width)).mark([], []);
        setText(value, "");
        return values;
      });
    },
  };
};
