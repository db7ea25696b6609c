/** What a network answers. */

import { argmax, type Tensor } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { shares } from "../ops/softmax.ts";
import type { Fitted } from "../pictures/fit.ts";
import type { Prediction } from "../types.ts";
import type { Network } from "./network.ts";
import { copyOf, outputOf, type Pass, passOn } from "./pass.ts";

/** @param names the layers whose values to keep */
export function read(
  network: Network,
  input: Fitted,
  names: string[] = [],
): { tensors: Map<string, Tensor>; prediction: Prediction } {
  const pass = passOn(network, input);
  const tensors = new Map(names.map((name) => [name, copyOf(outputOf(pass, name))]));
  const { placement } = input;
  const blank = { label: null, index: null, probabilities: null, blank: true, placement };
  if (!placement) return { tensors, prediction: blank };
  const output = finite(outputOf(pass, network.layers[network.layers.length - 1].name).values);
  // A lone output is the probability of the second of two classes.
  const probabilities = output.length === 1 ? [1 - output[0], output[0]] : [...output];
  const index = argmax(probabilities);
  const label = network.classes[index];
  return { tensors, prediction: { label, index, probabilities, blank: false, placement } };
}

/**
 * The scores that the last softmax or sigmoid reads. A lone score s stands for two, −s/2 and s/2.
 */
export function logitsOf(pass: Pass) {
  const scores = finite(outputOf(pass, pass.network.logits).values);
  return scores.length === 1 ? [-scores[0] / 2, scores[0] / 2] : [...scores];
}

/** The probabilities that those logits give. */
export const sharesOf = (
  { independent }: { independent?: boolean | null },
  logits: ArrayLike<number> & Iterable<number>,
) =>
  independent ? [...logits].map((logit) => 1 / (1 + Math.exp(-logit))) : [...shares([...logits])];

function finite(values: Float32Array) {
  if (values.every(Number.isFinite)) return values;
  throw new Refusal(_("The model's output for this input is NaN or infinite."));
}
