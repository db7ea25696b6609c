/** Questions about all the sample digits: the accuracy, and which excite a filter most. */

import { argmax } from "../../common/arrays.ts";
import type { Accuracy, Misreading } from "../api.d.ts";
import type { Digit } from "../digits.ts";
import type { Job } from "../jobs.ts";
import type { Fitted } from "../pictures/fit.ts";
import { fromDigit } from "../pictures/input.ts";
import type { Winner } from "../types.ts";
import type { Network } from "./network.ts";
import { forward, outputOf } from "./pass.ts";
import { logitsOf } from "./reading.ts";
import { channelOf } from "./working.ts";

const WINNERS = 9;

/** Fitting a digit takes as long as reading it. */
const fitted: Map<string, Fitted> = new Map();

export function* accuracy(network: Network, digits: Digit[]): Job<Accuracy> {
  const answers = [];
  for (const digit of digits) {
    const index = argmax(logitsOf(runOn(network, digit)));
    answers.push({ sample: digit.id, label: digit.label, read: network.classes[index] });
    yield answers.length / digits.length;
  }
  return tally(network.classes, answers);
}

/** @param answers right ones too */
export function tally(classes: string[], answers: Misreading[]): Accuracy {
  const confusion = classes.map(() => classes.map(() => 0));
  for (const { label, read } of answers) confusion[classes.indexOf(label)][classes.indexOf(read)]++;
  const misread = answers.filter(({ label, read }) => label !== read);
  const total = answers.length;
  return { correct: total - misread.length, total, confusion, pairs: null, misread };
}

/**
 * @param name of a layer
 * @param index of one of its channels
 */
export function* winners(
  network: Network,
  digits: Digit[],
  name: string,
  index: number,
): Job<Winner[]> {
  const found = [];
  for (const digit of digits) {
    const { values } = channelOf(outputOf(runOn(network, digit), name), index);
    const place = argmax(values);
    found.push({ id: digit.id, label: digit.label, place, value: values[place] });
    yield found.length / digits.length;
  }
  return found.sort((a, b) => b.value - a.value).slice(0, WINNERS);
}

function runOn(network: Network, { id, levels }: Digit) {
  const key = `${network.id} ${id}`;
  const input = fitted.get(key) ?? fromDigit(network, levels);
  fitted.set(key, input);
  return forward(network, input);
}
