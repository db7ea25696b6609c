/** An adversarial example: a picture, nudged so that the network takes it for another class. */

import { clamp, folded, sizeOf, type Tensor } from "../../common/arrays.ts";
import type { Job } from "../jobs.ts";
import { fromTensor, type Spec } from "../pictures/input.ts";
import type { Aim, Computing, Fetching, Nudged } from "../types.ts";
import { gradientsOf } from "./loss.ts";
import type { Network } from "./network.ts";
import { forward } from "./pass.ts";
import { read } from "./reading.ts";

/** From black to white. */
export const LEVELS = 255;
const GREY = 128;
/** Without a size, these are tried in turn. The last can still be shown about grey. */
const SIZES = [0, 1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 127];
/** At this loss the class has 99%, and the search ends. */
const SURE = -Math.log(0.99);

/** A photo has so many pixels that each needs to move very little. */
const isLarge = ({ layers }: Pick<Spec, "layers">) => sizeOf(layers[0].shape) > 20_000;

export const largestNudge = (spec: Pick<Spec, "layers">) => (isLarge(spec) ? 32 : 127);

/** It yields each picture whose loss and gradient it needs, with the share that is done. */
type Search<Result> = Generator<[Tensor, number], Result, { loss: number; grad: Float32Array }>;

/**
 * Projected gradient descent (Madry and others, 2018). Each step moves every pixel against the sign of
 * its gradient, and holds it within `size` of its start. Only whole levels are ever tried.
 */
function* descend(spec: Spec, start: Float32Array, size: number): Search<[Float32Array, number]> {
  const steps = !size ? 0 : isLarge(spec) ? 20 : 40;
  const exact = start.slice();
  let best: [levels: Float32Array, loss: number] = [start, Infinity];
  for (let step = 0; ; step++) {
    const levels = exact.map(Math.round);
    const { loss, grad } = yield [received(spec, levels), step / (steps + 1)];
    if (loss < best[1]) best = [levels, loss];
    if (step === steps || (step > 1 && loss < SURE)) return best;
    const stride = (size / 2) * (1 - step / steps);
    for (let i = 0; i < exact.length; i++) {
      // A pixel that was given beyond black or white goes no further.
      const least = Math.max(start[i] - size, Math.min(0, start[i]));
      const most = Math.min(start[i] + size, Math.max(LEVELS, start[i]));
      exact[i] = clamp(exact[i] - stride * Math.sign(grad[i]), least, most);
    }
  }
}

function* search(spec: Spec, input: Tensor, aim: Aim): Search<Omit<Nudged, "answers">> {
  const start = byPlane(spec, input.values, (value, mean, std) =>
    Math.round(LEVELS * (value * std + mean)),
  );
  const sizes = aim.size === null ? SIZES.filter((one) => one <= largestNudge(spec)) : [aim.size];
  for (let turn = 0; ; turn++) {
    const size = sizes[turn];
    const [end, loss] = yield* descend(spec, start, size);
    if (loss >= Math.LN2 && turn + 1 < sizes.length) continue;
    const moved = end.reduce((most, level, i) => Math.max(most, Math.abs(level - start[i])), 0);
    const gain = Math.max(1, Math.floor((LEVELS - GREY) / (moved || LEVELS)));
    const nudge = end.map((level, i) => GREY + gain * (level - start[i]));
    const pictures = [start, nudge, end].map((levels) => received(spec, levels));
    return { target: aim.target, size, moved, gain, pictures };
  }
}

const received = (spec: Spec, levels: Float32Array): Tensor => ({
  shape: spec.layers[0].shape,
  values: byPlane(spec, levels, (level, mean, std) => (level / LEVELS - mean) / std),
});

function byPlane(
  { layers, mean, std }: Spec,
  values: Float32Array,
  convert: (value: number, mean: number, std: number) => number,
) {
  const run = values.length / layers[0].shape[0];
  return values.map((value, i) => {
    const plane = Math.floor(i / run);
    return convert(value, mean[plane] ?? mean[0], std[plane] ?? std[0]);
  });
}

/** The search as a job of the worker. */
export function* fool(network: Network, input: Tensor, aim: Aim): Job<Nudged> {
  const spec = network as Spec;
  const searching = search(spec, input, aim);
  let next = searching.next();
  while (!next.done) {
    const [picture, share] = next.value;
    const { loss, grads } = gradientsOf(forward(network, picture), aim.target, false);
    next = searching.next({ loss, grad: grads.get(network.layers[0].name).values });
    yield share;
  }
  const answers = next.value.pictures.map((one) => read(network, fromTensor(spec, one)).prediction);
  return { ...next.value, answers };
}

type Asked = Pick<Computing & Fetching, "graph" | "activations" | "gradients" | "predict">;

/** The same search for a model that only the server runs, with a request for each step. */
export async function foolByAsking(
  engine: Asked,
  ...[given, aim, progress]: Parameters<Computing["fool"]>
): Promise<Nudged> {
  const graph = await engine.graph();
  const [{ name }] = graph.layers;
  const { edits } = given as { edits?: object };
  const inputOf = ({ shape, values }: Tensor) => ({ tensor: folded([...values], shape), edits });
  const { tensors } = await engine.activations(given, { layers: name });
  const searching = search(graph, tensors.get(name) as Tensor, aim);
  let next = searching.next();
  while (!next.done) {
    const [picture, share] = next.value;
    progress.signal.throwIfAborted();
    progress.report(share);
    const found = await engine.gradients(inputOf(picture), { label: aim.target, layers: name });
    next = searching.next({ loss: found.loss, grad: (found.tensors.get(name) as Tensor).values });
  }
  const answers = await Promise.all(next.value.pictures.map((one) => engine.predict(inputOf(one))));
  return { ...next.value, answers };
}
