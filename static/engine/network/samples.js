/** Questions about all the sample digits: how many are read rightly, and which excite a filter most. */

import { argmax } from "../../common/arrays.js";
import { fromDigit } from "../pictures/input.js";
import { forward, logitsOf, outputOf } from "./network.js";
import { channelOf } from "./working.js";

const WINNERS = 9;

/** @type {Map<string, import("../pictures/fit.js").Fitted>} fitting a digit takes as long as reading it */
const fitted = new Map();

/**
 * @param {import("./network.js").Network} network
 * @param {import("../digits.js").Digit[]} digits
 * @returns {import("../jobs.js").Job<import("../api.js").Accuracy>}
 */
export function* accuracy(network, digits) {
  const answers = [];
  for (const digit of digits) {
    const index = argmax(logitsOf(network, runOn(network, digit)));
    answers.push({ sample: digit.id, label: digit.label, read: network.classes[index] });
    yield answers.length / digits.length;
  }
  return tally(network.classes, answers);
}

/**
 * @param {string[]} classes
 * @param {import("../api.js").Misreading[]} answers right ones too
 * @returns {import("../api.js").Accuracy}
 */
export function tally(classes, answers) {
  const confusion = classes.map(() => classes.map(() => 0));
  for (const { label, read } of answers) confusion[classes.indexOf(label)][classes.indexOf(read)]++;
  const misread = answers.filter(({ label, read }) => label !== read);
  const total = answers.length;
  return { correct: total - misread.length, total, confusion, pairs: null, misread };
}

/**
 * @param {import("./network.js").Network} network
 * @param {import("../digits.js").Digit[]} digits
 * @param {string} name of a layer
 * @param {number} index of one of its channels
 * @returns {import("../jobs.js").Job<import("./patches.js").Winner[]>}
 */
export function* winners(network, digits, name, index) {
  const found = [];
  for (const digit of digits) {
    const { values } = channelOf(outputOf(runOn(network, digit), name), index);
    const place = argmax(values);
    found.push({ id: digit.id, label: digit.label, place, value: values[place] });
    yield found.length / digits.length;
  }
  return found.sort((a, b) => b.value - a.value).slice(0, WINNERS);
}

/**
 * @param {import("./network.js").Network} network
 * @param {import("../digits.js").Digit} digit
 */
function runOn(network, { id, levels }) {
  const key = `${network.id} ${id}`;
  const input = fitted.get(key) ?? fromDigit(network, levels);
  fitted.set(key, input);
  return forward(network, input);
}
