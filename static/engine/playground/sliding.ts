/** The playground's convolution and pooling: a network of one layer, run by the same rules in float64. */

import { folded, sizeOf, sum, upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Geometry } from "../api.d.ts";
import { channelOf, channelsOf, partialsOf, workingOf } from "../network/working.ts";
import { forwardAlone } from "../ops/alone.ts";
import type { Step } from "../ops/types.ts";
import { placesOf, stepBack, unravel } from "../reads.ts";
import type { Layer, Working } from "../types.ts";
import {
  poolingWindow,
  type Settings,
  type Size,
  slidingFields,
  slidingWindow,
  windowOf,
} from "./window.ts";

export type Doubles = { shape: number[]; values: Float64Array };

/** As the API's `convolve` and `pool` take it. It is a convolution if it has a `kernel`. */
export type Problem = Settings & {
  input: Doubles;
  kernel?: Doubles;
  bias?: number | number[];
  flip?: boolean;
  relu?: boolean;
  per_channel?: boolean;
  groups?: number;
  mode?: string;
  size?: Size | string;
  count_padding?: boolean;
};

interface Plan {
  geometry: Geometry;
  /** The output's, with as many axes as the problem gives it. */
  shape: number[];
  /** Of arithmetic. */
  steps: number;
  step: Omit<Step, "y">;
}

const MOST_VALUES = 5_000_000;
const MOST_STEPS = 2_000_000_000;

/** Refuses a problem that has no answer, or is too large. */
export function planOf(problem: Problem): Plan {
  const x = { ...problem.input, shape: withAxes(problem.input.shape, 3) };
  const plan = problem.kernel ? convolving(problem, problem.kernel, x) : pooling(problem, x);
  const { extent, before, after } = plan.geometry;
  const padded = x.shape[0] * sizeOf(extent.map((side, i) => before[i] + side + after[i]));
  requireRoom(_("The padded input"), padded);
  requireRoom(_("The output"), sizeOf(plan.shape));
  if (plan.steps <= MOST_STEPS) return plan;
  throw new Refusal(
    _(
      "This takes %(steps)s steps of arithmetic, and the limit is %(most)s; use a smaller input or window, or a larger stride.",
      { steps: plan.steps, most: MOST_STEPS },
    ),
  );
}

export function outputOf(problem: Problem): Doubles {
  const { step, shape } = planOf(problem);
  const values = ran(step).y.values;
  return { shape, values: problem.relu ? values.map((value) => Math.max(0, value)) : values };
}

/** What one cell of the output read, and each step from there to its value. */
export function cellWorking(problem: Problem, cell: number[]): Working & { before_relu?: number } {
  const { step } = planOf(problem);
  const unit = [0, 0, ...cell].slice(-3);
  // Only the terms are wanted, and running the layer on all of a photo would take far longer.
  const y = { shape: step.layer.shape, values: new Float64Array(0) };
  const working = workingOf(layersOf(step), { ...step, y }, unit);
  const cells = working.inputs.flat();
  const value = problem.kernel
    ? sum(working.channel_sums) + working.bias
    : working.winner
      ? working.inputs[working.winner[0]][working.winner[1]]
      : sum(cells) / working.divisor;
  requireFinite([value]);
  return {
    ...working,
    ...(problem.relu ? { before_relu: value, value: Math.max(0, value) } : { value }),
  };
}

/** F×C×H×W: what each filter makes of each channel that it reads, before they are added up. */
export function partialSums(problem: Problem): Doubles {
  const { step } = planOf(problem);
  const [filters, ...size] = step.layer.shape;
  const {
    groups,
    weight_shape: [, depth],
  } = step.layer;
  const shape = [filters, depth, ...size];
  requireRoom(_("The partial sums"), sizeOf(shape));
  const values = new Float64Array(sizeOf(shape));
  const y = { shape: step.layer.shape, values };
  for (const filter of upTo(filters)) {
    const own = partialsOf(
      { ...step, y },
      channelsOf(step.x, Math.floor((filter * groups) / filters) * depth, depth),
      channelOf(step.weight as Doubles, filter),
    );
    values.set(own.values, filter * own.values.length);
  }
  return { shape, values: requireFinite(values) };
}

/** The same layer as dense weights: a row for each output, and a column for each input. */
export function denseMatrix(problem: Problem): Doubles {
  const { step } = planOf(problem);
  const { layer, x } = step;
  const shape = [sizeOf(layer.shape), x.values.length];
  requireRoom(_("The dense matrix"), sizeOf(shape));
  const values = new Float64Array(sizeOf(shape));
  for (const row of upTo(shape[0])) {
    const unit = unravel(row, layer.shape);
    const [{ indices }] = stepBack(
      layersOf(step),
      layer,
      unit.map((index) => [index]),
    );
    const filter = channelOf(step.weight as Doubles, unit[0]).values;
    placesOf(indices, x.shape).forEach((column, i) => {
      if (column !== null) values[row * shape[1] + column] = filter[i];
    });
  }
  return { shape, values };
}

function convolving(problem: Problem, kernel: Doubles, x: Doubles): Plan {
  const [channels, ...extent] = x.shape;
  const [count, depth, ...size] = withAxes(kernel.shape, 4);
  const groups = problem.per_channel ? channels : (problem.groups ?? 1);
  const filters = problem.per_channel ? channels : count;
  requireGroups(groups, channels, filters);
  if (depth * groups !== channels) {
    const facts = { channels: channels / groups, count: depth };
    throw new Refusal(
      groups > 1
        ? _(
            "A filter needs one kernel for each channel of its group (%(channels)s), but this one has %(count)s.",
            facts,
          )
        : _(
            "A filter needs one kernel for each of the input's channels (%(channels)s), but this one has %(count)s.",
            facts,
          ),
    );
  }
  const geometry = slidingWindow(extent, size, problem, kernel.shape.length === 1);
  const area = sizeOf(size);
  const weightShape = [filters, depth, ...size];
  // Half a turn of a kernel is its numbers in reverse.
  const weights = new Float64Array(sizeOf(weightShape)).map((_value, at) => {
    const turned = problem.flip ? at + area - 1 - 2 * (at % area) : at;
    return kernel.values[turned % kernel.values.length];
  });
  const biases = [problem.bias ?? 0].flat();
  const own = { axis: 0, taps: folded(upTo(channels), [groups, depth]), every: filters / groups };
  const layer = layerOf(geometry, filters, own, {
    kind: "conv",
    groups,
    weight_shape: weightShape,
  });
  const axes = problem.per_channel
    ? problem.input.shape.length
    : [1, 2, 2, 3][kernel.shape.length - 1];
  const weight = { shape: weightShape, values: weights };
  const bias = {
    shape: [filters],
    values: Float64Array.from(upTo(filters), (i) => biases[i] ?? biases[0]),
  };
  const steps = sizeOf(layer.shape) * depth * area;
  return {
    geometry,
    shape: layer.shape.slice(-axes),
    steps,
    step: { layer, sources: [x], x, weight, bias },
  };
}

function pooling(problem: Problem, x: Doubles): Plan {
  const { mode = "max", count_padding: countsPadding = true } = problem;
  const geometry = poolingWindow(x.shape.slice(1), problem);
  const own = { kind: "pool", mode, count_padding: countsPadding && mode === "average" };
  const layer = layerOf(geometry, x.shape[0], { axis: 0 }, own);
  const steps = sizeOf([...layer.shape, ...geometry.size]);
  const shape = layer.shape.slice(-problem.input.shape.length);
  return { geometry, shape, steps, step: { layer, sources: [x], x } };
}

/**
 * The layer as a network's description would have it.
 * @param channels which of the input's each map reads
 * @param own its kind's fields
 */
function layerOf(geometry: Geometry, maps: number, channels: object, own: object): Step["layer"] {
  const where = { name: "output", sources: ["input"], shape: [maps, ...geometry.outputs] };
  return {
    ...own,
    ...where,
    ...slidingFields(windowOf(geometry), geometry.outputs, channels),
  } as any;
}

export function requireGroups(groups: number, channels: number, count: number) {
  if (channels % groups === 0 && count % groups === 0) return;
  throw new Refusal(
    _("groups must divide both the channels (%(channels)s) and the filters (%(count)s).", {
      channels,
      count,
    }),
  );
}

const layersOf = ({ layer, x }: Plan["step"]): Layer[] => [
  { ...layer, name: "input", sources: [], shape: x.shape },
  layer,
];

export function ran(step: Plan["step"]) {
  const y = { shape: step.layer.shape, values: new Float64Array(sizeOf(step.layer.shape)) };
  forwardAlone({ ...step, y });
  requireFinite(y.values);
  return { ...step, y };
}

const withAxes = (shape: number[], count: number): number[] => [1, 1, 1, ...shape].slice(-count);

export function requireFinite<T extends number[] | Float64Array>(values: T): T {
  if (values.every(Number.isFinite)) return values;
  throw new Refusal(_("A result is too large for float64; use smaller numbers."));
}

function requireRoom(name: string, count: number) {
  if (count <= MOST_VALUES) return;
  const facts = { name, count, most: MOST_VALUES };
  throw new Refusal(_("%(name)s would hold %(count)s values, and the limit is %(most)s.", facts));
}
