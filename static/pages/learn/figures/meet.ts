/** Layers in one dimension, added until one unit sees both of two distant inputs. */

import { upTo } from "../../../common/arrays.ts";
import { make, setText, shape } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { slide } from "../../../engine/playground/solve.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const [UNITS, MOST_LAYERS] = [21, 6];
const ENDS = [4, 16];
/** In the drawing's own units. */
const [STEP, RISE, RADIUS] = [30, 40, 9];

export const meet: Start = ({ refresh }) => {
  const depth = new Slider(_("Layers"), { max: MOST_LAYERS, value: MOST_LAYERS }, refresh);
  const reach = new Slider(
    _("Kernel size"),
    { min: 1, max: 3, format: (half) => String(2 * half + 1) },
    refresh,
  );
  const motion = depth.player();
  const svg = shape("svg", {
    role: "img",
    viewBox: `0 0 ${UNITS * STEP} ${(MOST_LAYERS + 1) * RISE}`,
  });
  const sentence = make("p", "finding");
  const placeOf = (unit: number, layer: number): number[] => [
    (unit + 0.5) * STEP,
    (MOST_LAYERS + 0.5 - layer) * RISE,
  ];
  return {
    element: make("div", "meet", svg, sentence),
    controls: [motion.button, depth.element, reach.element],
    motion,
    show() {
      const kernel = Array(2 * reach.value + 1).fill(1);
      // With weights of 1, a unit is above 0 just if that input has reached it.
      const layers = [ENDS.map((end) => upTo(UNITS).map((i) => Number(i === end)))];
      for (const i of upTo(depth.value))
        layers.push(layers[i].map((input) => slide({ input, kernel, padding: "same" }).output));
      const seen = layers.map(([left, right]) =>
        left.map(
          (one, i) => ["", "left", "right", "both"][Number(one > 0) + 2 * Number(right[i] > 0)],
        ),
      );
      const edges = seen.slice(0, -1).flatMap((row, layer) =>
        row.flatMap((kind, unit) => {
          const readers = upTo(kind ? UNITS : 0).filter(
            (other) => Math.abs(other - unit) <= reach.value,
          );
          return readers.map((other) =>
            shape("path", {
              class: kind,
              d: `M${placeOf(unit, layer)}L${placeOf(other, layer + 1)}`,
            }),
          );
        }),
      );
      const units = seen.flatMap((row, layer) =>
        row.map((kind, unit) => {
          const [cx, cy] = placeOf(unit, layer);
          return shape("circle", { class: kind, cx, cy, r: RADIUS });
        }),
      );
      svg.replaceChildren(...edges, ...units);
      const met = seen.findIndex((row) => row.includes("both"));
      const words =
        met < 0
          ? _("No unit sees both inputs yet. The widest receptive field is %(width)s.", {
              width: 2 * reach.value * depth.value + 1,
            })
          : _("The two inputs first meet in layer %(layer)s.", { layer: met });
      setText(sentence, words);
      svg.ariaLabel = words;
    },
  };
};
