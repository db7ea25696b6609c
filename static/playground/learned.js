/** A playground link for one map of a network's layer. The Explore page loads this on demand. */

import { writeLink } from "./link.js";
import { folded, simplest } from "./nested.js";
import { requireRoom } from "./rules.js";

/** @import {Layer} from "../common/api.js" */
/** @import {Tensor} from "../common/safetensors.js" */

/** @typedef {{layer: Layer, unit: number[], inputs: Tensor, weight?: Tensor, bias?: Tensor}} Learned */

/**
 * To the seven figures that a float32 holds.
 * @param {Tensor} tensor
 */
function listed({ shape, values }) {
  requireRoom(shape);
  return folded(
    Array.from(values, (value) => Number(value.toPrecision(7))),
    shape.length ? shape : [1],
  );
}

/**
 * @param {Learned} learned
 * @param {boolean} presenting
 */
export async function linkToLayer({ layer, unit: [map, y, x], inputs, weight, bias }, presenting) {
  const { window } = /** @type {Required<Layer>} */ (layer);
  const [size, stride, padding, dilation] = [
    window.size,
    window.stride,
    window.padding,
    window.dilation,
  ].map(simplest);
  const input = listed(inputs);
  const [tab, doc] =
    weight && bias
      ? [
          "convolution",
          {
            input,
            kernel: [listed(weight)],
            bias: listed(bias),
            stride,
            padding,
            dilation,
            flip: false,
            relu: false,
          },
        ]
      : ["pooling", { input, size, stride, padding, countPadding: true, rounds: 1 }];
  const origin = `${layer.name},${map}`;
  const page = { tab, doc, origin, example: null, isHidden: false };
  return `playground#${await writeLink({ ...page, cell: [0, y, x] }, { presenting, isPlainExample: false })}`;
}
