/** The playground's arithmetic on lists of numbers, with binary rounding errors taken off. */

import { folded, sum } from "../../common/arrays.ts";
import { zeroedIfTiny } from "../../common/numbers.ts";
import type { Geometry } from "../api.d.ts";
import type { Working } from "../types.ts";
import { passOf } from "./backward.ts";
import { shapeOf, valuesOf } from "./nested.ts";
import {
  cellWorking,
  type Doubles,
  denseMatrix,
  outputOf,
  type Problem,
  partialSums,
  planOf,
} from "./sliding.ts";

export type CellWorking = Working & { before_relu?: number };
export type Slid = {
  output: any[];
  geometry: Geometry;
  partials?: number[][][][];
  matrix: number[][];
};

export type Request = Omit<Problem, "input" | "kernel"> & {
  input: any[] | Doubles;
  kernel?: any[];
  with_partials?: boolean;
  as_matrix?: boolean;
};

const largestOf = (nested: any[]) => Math.max(...valuesOf(nested).map(Math.abs));

const asTensor = (given: any[] | Doubles): Doubles =>
  Array.isArray(given)
    ? { shape: shapeOf(given), values: Float64Array.from(valuesOf(given)) }
    : given;

const asLists = ({ shape, values }: Doubles) => folded([...values], shape);

export const problemOf = ({ input, kernel, ...settings }: Request): Problem => ({
  ...settings,
  input: asTensor(input),
  kernel: kernel && asTensor(kernel),
});

/** @param sums the fields of `reply` that hold sums */
function withSumsRounded(reply: any, sums: string[], largest: number) {
  for (const key of sums) reply[key] &&= zeroedIfTiny(reply[key], largest);
  return reply;
}

/** A convolution if the request has a `kernel`, and otherwise a pool. */
export function slide(request: Request & { input: any[] }): Slid {
  const problem = problemOf(request);
  const reply = {
    geometry: planOf(problem).geometry,
    partials: request.with_partials ? asLists(partialSums(problem)) : undefined,
    matrix: request.as_matrix ? asLists(denseMatrix(problem)) : undefined,
    output: asLists(outputOf(problem)),
  };
  return withSumsRounded(
    reply,
    ["output", "partials"],
    largestOf(request.input) * largestOf(request.kernel ?? [1]),
  );
}

export function workingOf(request: Request, cell: number[]): CellWorking {
  const working = cellWorking(problemOf(request), cell);
  const largest = largestOf(working.products ?? working.inputs);
  return withSumsRounded(working, ["value", "before_relu", "channel_sums"], largest);
}

export function backwards(request: Request & { input: any[] }, upstream: any[]) {
  const pass = passOf(problemOf(request), asTensor(upstream));
  const largest =
    largestOf(upstream) * Math.max(largestOf(request.input), largestOf(request.kernel ?? [1]));
  return {
    ...pass,
    gradients: withSumsRounded(pass.gradients, ["input", "kernel", "bias"], largest),
  };
}

/**
 * Flat factors and products as the terms of a convolution's working, with a sum for each plane.
 * @param shape planes, rows and columns
 * @param lists the two factors, and their products
 */
export function asWorking(shape: number[], lists: number[][]): CellWorking {
  const [inputs, weight, products] = lists.map((list) => folded(list, shape));
  const sums = products.map((plane) => sum(plane.flat()));
  const working = { inputs, weight, products, channel_sums: sums, bias: 0, value: sum(sums) };
  return withSumsRounded(working, ["value", "channel_sums"], largestOf(products));
}
