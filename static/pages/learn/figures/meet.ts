/** Layers in one dimension, added until one unit sees both of two distant inputs. */

import { html, svg } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import { slide } from "../../../engine/playground/solve.ts";
import { Slider } from "../controls.ts";
import { finding, type Start } from "../live-figure.ts";

const UNITS = 21;
const MOST_LAYERS = 6;
const ENDS = [4, 16];
/** In the drawing's own units. */
const STEP = 30;
const RISE = 40;
const RADIUS = 9;

export const meet: Start = () => {
  const depth = new Slider(_("Layers"), { max: MOST_LAYERS, value: MOST_LAYERS });
  const format = (half: number) => String(2 * half + 1);
  const reach = new Slider(_("Kernel size"), { min: 1, max: 3, format });
  const player = depth.player();
  const view = () => drawn(depth.value, reach.value);
  return { view, controls: [player, depth, reach], motion: player };
};

/** For each unit of each layer, which of the two inputs it sees. */
function seenBy(depth: number, reach: number) {
  // With weights of 1, a unit is above 0 just if that input has reached it.
  const kernel = Array(2 * reach + 1).fill(1);
  const layers = [ENDS.map((end) => upTo(UNITS).map((i) => Number(i === end)))];
  for (const i of upTo(depth))
    layers.push(layers[i].map((input) => slide({ input, kernel, padding: "same" }).output));
  return layers.map(([left, right]) =>
    left.map((one, i) => ["", "left", "right", "both"][Number(one > 0) + 2 * Number(right[i] > 0)]),
  );
}

const placeOf = (unit: number, layer: number) => [
  (unit + 0.5) * STEP,
  (MOST_LAYERS + 0.5 - layer) * RISE,
];

/** @param reach how far the kernel goes to either side */
function drawn(depth: number, reach: number) {
  const seen = seenBy(depth, reach);
  const units = seen.flatMap((row, layer) => row.map((kind, unit) => ({ kind, unit, layer })));
  const edges = units.flatMap(({ kind, unit, layer }) =>
    upTo(kind && layer < depth ? UNITS : 0)
      .filter((reader) => Math.abs(reader - unit) <= reach)
      .map((reader) => `M${placeOf(unit, layer)}L${placeOf(reader, layer + 1)}`)
      .map((d) => svg`<path class=${kind} d=${d} />`),
  );
  const circles = units.map(({ kind, unit, layer }) => {
    const [x, y] = placeOf(unit, layer);
    return svg`<circle class=${kind} cx=${x} cy=${y} r=${RADIUS} />`;
  });
  const met = seen.findIndex((row) => row.includes("both"));
  const width = 2 * reach * depth + 1;
  const words =
    met < 0
      ? _("No unit sees both inputs yet. The widest receptive field is %(width)s.", { width })
      : _("The two inputs first meet in layer %(layer)s.", { layer: met });
  return html`
    <div class="meet">
      <svg role="img" aria-label=${words} viewBox="0 0 ${UNITS * STEP} ${(MOST_LAYERS + 1) * RISE}">
        ${edges}${circles}
      </svg>
      ${finding(words)}
    </div>`;
}
