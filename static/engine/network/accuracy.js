/** How many of the sample digits a network reads rightly. */

import { argmax } from "../../common/arrays.js";
import { fromDigit } from "../pictures/input.js";
import { forward, logitsOf } from "./network.js";

/** @type {Map<string, import("../pictures/fit.js").Fitted>} fitting a digit takes as long as reading it */
const fitted = new Map();

/**
 * @param {import("./network.js").Network} network
 * @param {import("../digits.js").Digit[]} digits
 * @returns {import("../jobs.js").Job<import("../api.js").Accuracy>}
 */
export function* accuracy(network, digits) {
  const { classes } = network;
  const confusion = classes.map(() => classes.map(() => 0));
  const misread = [];
  for (const [done, { id, label, levels }] of digits.entries()) {
    const key = `${network.id} ${id}`;
    const input = fitted.get(key) ?? fromDigit(network, levels);
    fitted.set(key, input);
    const index = argmax(logitsOf(network, forward(network, input)));
    confusion[classes.indexOf(label)][index]++;
    if (classes[index] !== label) misread.push({ sample: id, label, read: classes[index] });
    yield (done + 1) / digits.length;
  }
  return { correct: digits.length - misread.length, total: digits.length, confusion, misread };
}
