/** The playground's backward pass, and the transposed convolution that is the same sum. */

import { folded, sum, upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _, dimensions } from "../../common/text.ts";
import { metBy, termsBack } from "../network/readers.ts";
import { channelOf } from "../network/working.ts";
import { backwardAlone } from "../ops/alone.ts";
import { type Doubles, type Problem, planOf, ran, requireFinite } from "./sliding.ts";
import { pairOf, type Size } from "./window.ts";

const withGrad = <T extends { values: ArrayLike<number> }>(one: T): T & { grad: Float64Array } => ({
  ...one,
  grad: new Float64Array(one.values.length),
});

/**
 * Runs the layer forwards and backwards. Its kernel is F×C×h×w, and is not flipped.
 * @param upstream the gradient at the output
 */
export function passOf(problem: Problem, upstream: Doubles) {
  const { step: planned, shape } = planOf(problem);
  if (String(upstream.shape) !== String(shape)) {
    const sizes = { wanted: dimensions(shape), given: dimensions(upstream.shape) };
    throw new Refusal(
      _("upstream must have the output's shape, %(wanted)s, but it is %(given)s.", sizes),
    );
  }
  const { layer, y, ...given } = ran(planned);
  const [x, weight, bias] = [given.x, given.weight, given.bias].map((one) => one && withGrad(one));
  const grad = upstream.values.map((value, i) => (problem.relu && y.values[i] <= 0 ? 0 : value));
  const step = { layer, sources: [x], x, y: { ...y, grad }, weight, bias } as any;
  backwardAlone(step);
  const [input, kernel, biases] = [x, weight, bias].map(
    (one) => one && folded([...requireFinite(one.grad)], one.shape),
  );
  return {
    gradients: { input: input ?? [], kernel, bias: biases },
    /** The gradient at the sums, after any ReLU's gate. */
    gated: folded([...grad], layer.shape),

    /** @param cell of the input: its channel, row and column */
    inputWorking: (cell: number[]) => termsBack(step, 0, cell),

    /** @param place of a weight: its filter, channel, row and column */
    weightWorking([filter, channel, ...place]: number[]) {
      const { indices, inputs } = metBy(layer, channelOf(step.x, channel), place);
      const grads = [...channelOf({ shape: layer.shape, values: grad }, filter).values];
      const products = inputs.map((value, i) => value * grads[i] + 0);
      return { indices, inputs, grads, products, total: sum(products) };
    },
  };
}

/**
 * The convolution whose backward pass a transposed one is. Its input may hold any numbers.
 * @param extent the transposed convolution's input's
 * @param size its kernel's
 * @param settings `extra` is the output padding
 * @returns the rows and columns of that input
 */
export function undoneExtent(
  extent: number[],
  size: number[],
  settings: { stride: Size; padding: Size; dilation: Size; extra: Size },
): number[] {
  const [stride, padding, dilation, extra] = [
    settings.stride,
    settings.padding,
    settings.dilation,
    settings.extra,
  ].map(pairOf);
  if (extra.some((cells, i) => cells >= stride[i]))
    throw new Refusal(_("The output padding must be smaller than the stride."));
  const sides = upTo(2).map(
    (i) =>
      (extent[i] - 1) * stride[i] - 2 * padding[i] + (size[i] - 1) * dilation[i] + 1 + extra[i],
  );
  if (Math.min(...sides) < 1)
    throw new Refusal(_("The padding cuts off the whole output; use less."));
  return sides;
}
